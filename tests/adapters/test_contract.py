"""What the daemon relies on in every installed adapter."""

import json
import shutil
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import PurePosixPath

import pytest

from adapters.logs import found, lines, loaded, read, write
from sayonce_adapters import registry
from sayonce_adapters.adapter import Adapter
from sayonce_adapters.host import Host
from sayonce_adapters.jsonl import head_of
from sayonce_adapters.records import UnreadableError

NAMES = sorted(entry.name for entry in entry_points(group="sayonce.adapters"))
JUNK = [
    b"",
    b"\xff\xfe\x00",
    bytes(range(256)),
    b"# Notes\n\nSome prose.\n",
    b"[" * 5000,
    b'{\n  "name": "bakery"\n}\n',
    lines([], 1, None, {"type": []}, {"type": "user", "message": 1}, {"role": {}, "payload": 1}),
]


def named(name, host):
    adapters = {adapter.name: adapter for adapter in registry.adapters(host)}
    assert name in adapters, registry.faults()
    return adapters[name]


@pytest.fixture(params=NAMES)
def adapter(request, host):
    return named(request.param, host)


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
@pytest.mark.parametrize("name", NAMES)
def test_declarations_are_well_formed(name, home, platform):
    adapter = named(name, Host(home, platform=platform))
    assert adapter.title
    for root in (None, home / "bakery"):
        assert all(sign.is_absolute() for sign in adapter.signs(root))
        for files in (*adapter.sources(root), *adapter.rule_files(root)):
            pattern = PurePosixPath(files.pattern)
            assert files.folder.is_absolute()
            assert not pattern.is_absolute()
            assert ".." not in pattern.parts
            assert files.folder not in (root, home) or pattern.parts[0] != "**"
        assert root or not any(target.shared for target in adapter.targets(root))
    assert not list(home.iterdir())


@pytest.mark.parametrize("folder", [None, "bakery"])
def test_the_tool_loads_each_of_its_targets(adapter, home, folder):
    root = folder and home / folder
    for target in adapter.targets(root):
        assert target.private or target.shared
        assert target.own or not (target.front_matter or target.scoped)
        assert not target.scoped or "src/*.py" in target.scoped(("src/*.py",))
        write(target.path, target.front_matter + "- Use rye.\n")
        files = adapter.rule_files(root)
        unsure = {p for f in files if not f.certain for p in f.folder.glob(f.pattern)}
        # A file that loads only once the tool's settings name it comes with the step to take.
        declared = any(target.path in f.folder.glob(f.pattern) for f in files)
        needs_a_step = not declared and adapter.missing_step != Adapter.missing_step
        assert target.path in loaded(adapter, root) | unsure or needs_a_step
        target.path.unlink()


def test_junk_is_not_claimed_and_does_not_crash(adapter, tmp_path):
    for content in JUNK:
        for name in ("junk", "junk.json", "junk.jsonl"):
            path = write(tmp_path / name, content)
            assert not adapter.recognises(path, content)
            assert adapter.folder_of(path) is None
            with suppress(UnreadableError):
                assert not read(adapter, path).turns


def check_reading(adapter, path):
    stored = read(adapter, path)
    assert not stored.faults, path
    assert all(session.id for session in stored.sessions.values())
    for turn in stored.turns:
        assert turn.key
        assert turn.role != "tool" or turn.action
        assert turn.role != "human" or (turn.text.strip() and not turn.action)
        assert len(turn.text) < 30 or turn.text not in json.dumps(stored.position)
    before = [(turn.key, turn.text) for turn in stored.turns]
    assert [(turn.key, turn.text) for turn in stored.read().turns] == before
    stored.position = {}
    assert [(turn.key, turn.text) for turn in stored.read().turns] == before
    return stored


def test_no_sample_is_claimed_twice_and_each_reads_steadily(shared, host, tmp_path):
    samples = (shared / "data/corpus/transcripts").glob("*/**/*")
    for sample in filter(lambda path: path.is_file(), samples):
        path = tmp_path / "renamed"
        shutil.copyfile(sample, path)
        claims = [a for a in registry.adapters(host) if a.recognises(path, head_of(path))]
        assert len(claims) <= 1, sample
        for adapter in claims:
            check_reading(adapter, path)


@pytest.mark.parametrize("name", ["claude-code", "cursor", "codex", "gemini"])
def test_samples_are_known_by_content(shared, host, tmp_path, name):
    samples = [p for p in (shared / "data/corpus/transcripts" / name).rglob("*") if p.is_file()]
    assert samples
    assert all(named(name, host).recognises(tmp_path / "any", head_of(p)) for p in samples)


@pytest.mark.parametrize(
    ("name", "client"), [("claude-code", "claude"), ("codex", "codex"), ("gemini", "gemini")]
)
def test_a_real_home_is_read_without_its_rule_file(shared, name, client):
    adapter = named(name, Host(shared / "clients/homes" / client))
    [path] = found(adapter, "transcript")
    stored = check_reading(adapter, path)
    assert len(stored.typed) == 3
    assert stored.session.folder.endswith("/shop")
    assert not any("integer cents" in turn.text for turn in stored.turns)
