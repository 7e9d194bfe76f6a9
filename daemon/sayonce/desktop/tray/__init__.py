"""The tray icon: a client of the daemon in a process of its own."""

import sys
from pathlib import Path

from sayonce_config.paths import Paths


def run(paths: Paths) -> None:
    """Show the icon until the user quits it, another tray replaces it, or the session ends."""
    from sayonce.desktop.tray.monitor import Monitor

    if sys.platform == "linux":
        from sayonce.desktop.tray.notifier import show
    else:
        from sayonce.desktop.tray.native import show
    show(Monitor(paths))


def claim(paths: Paths) -> Path:
    """The file that names the one tray that may run. A tray that it does not name leaves."""
    return paths.data / "tray.pid"


def dismiss(paths: Paths) -> None:
    claim(paths).unlink(missing_ok=True)
