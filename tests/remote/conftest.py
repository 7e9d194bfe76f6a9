import pytest

from remote.machines import Machine, Peer


def _maker(kind, folder):
    made = []

    def make(name, **options):
        made.append(kind(folder.resolve() / name, **options))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def machine(tmp_path):
    yield from _maker(Machine, tmp_path)


@pytest.fixture
def peer(tmp_path):
    yield from _maker(Peer, tmp_path)
