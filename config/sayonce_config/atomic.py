"""Replace a file so that a reader, or a crash, sees all of the old or all of the new."""

import contextlib
import os
import stat
from collections.abc import Callable
from pathlib import Path


def write_atomically(
    path: Path, content: bytes, *, mode: int = 0o666, check: Callable[[], None] | None = None
) -> None:
    """Write through links and keep the file's mode; `mode` is for a new file.

    `check` runs just before the rename and raises to call it off.
    """
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    # Rules folders load stray files by extension, so the name must not end like the real one.
    # It is the same name each time, so that one left by a crash goes with the next write.
    temporary = path.with_name(f".{path.name}.sayonce-tmp")
    temporary.unlink(missing_ok=True)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        with open(os.open(temporary, flags, mode), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(path.stat().st_mode))
        if check:
            check()
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
