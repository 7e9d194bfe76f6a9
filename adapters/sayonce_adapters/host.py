"""The machine as an adapter sees it. Adapters never ask the process for these."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Host:
    home: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    platform: str = "linux"  # as in sys.platform

    @classmethod
    def current(cls) -> "Host":
        return cls(Path.home().resolve(), dict(os.environ), sys.platform)

    def folder(self, variable: str, default: Path) -> Path:
        """The folder that an environment variable names, else `default`."""
        value = self.environment.get(variable)
        return self.expand(value) if value else default

    def expand(self, path: str) -> Path:
        """`path` with a leading `~` replaced. A relative one starts at the home folder."""
        return self.home / (path[2:] if path == "~" or path[:2] in ("~/", "~\\") else path)

    @property
    def xdg_config(self) -> Path:
        return self.folder("XDG_CONFIG_HOME", self.home / ".config")

    @property
    def xdg_data(self) -> Path:
        return self.folder("XDG_DATA_HOME", self.home / ".local" / "share")

    @property
    def app_data(self) -> Path:
        """Where desktop programs, Electron ones among them, keep their settings."""
        if self.platform == "darwin":
            return self.home / "Library" / "Application Support"
        if self.platform == "win32":
            return self.folder("APPDATA", self.home / "AppData" / "Roaming")
        return self.xdg_config
