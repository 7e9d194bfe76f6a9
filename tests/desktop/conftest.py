"""No test here may reach a real service manager, so a recording one comes first on PATH."""

import os

import pytest

from sayonce import process
from world import read, write


class FakeManager:
    def __init__(self, folder):
        self.folder = folder
        self.behave("exit 1")

    def behave(self, script):
        for name in ("systemctl", "launchctl", "schtasks"):
            text = f'#!/bin/sh\necho "{name} $*" >> "{self.folder}/calls"\n{script}\n'
            write(self.folder / name, text).chmod(0o755)

    def answer(self):
        """As systemd does: `restart` runs the unit's command line."""
        unit = '"$HOME/.config/systemd/user/sayonce.service"'
        start = f'$(sed -n "s/^ExecStart=//p" {unit}) >/dev/null 2>&1 &'
        self.behave(f'if [ "$2" = restart ]; then\n{start}\nfi')

    @property
    def calls(self):
        return read(self.folder / "calls").splitlines()


@pytest.fixture(autouse=True)
def manager(world, tmp_path, monkeypatch):
    fake = FakeManager(tmp_path / "bin")
    monkeypatch.setenv("PATH", f"{fake.folder}{os.pathsep}{os.environ['PATH']}")
    yield fake
    process.end(world.paths)
