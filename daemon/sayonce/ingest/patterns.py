"""The file patterns that adapters declare: `*` within a name, `**` for any depth."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_MAX_DEPTH = 12


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", pattern)
    wild = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    return re.compile("".join(wild.get(part) or re.escape(part) for part in parts))


def matches(folder: Path, pattern: str, path: Path) -> bool:
    prefix, name = os.path.join(folder, ""), str(path)
    return name.startswith(prefix) and bool(
        _compiled(pattern).fullmatch(name[len(prefix) :].replace(os.sep, "/"))
    )


def fixed_part(folder: Path, pattern: str) -> tuple[Path, bool]:
    """The deepest folder that holds every match, and whether matches can lie further down."""
    parts = pattern.split("/")
    while len(parts) > 1 and not _wild(parts[0]):
        folder /= parts.pop(0)
    return folder, len(parts) > 1 or parts[0] == "**"


def find(folder: Path, pattern: str) -> list[Path]:
    """The files that match, sorted. `**` follows no link, so a loop of links ends."""
    return sorted({Path(path) for path in _find(str(folder), pattern.split("/"), 0)})


def _wild(part: str) -> bool:
    return "*" in part or "?" in part


def _find(folder: str, parts: list[str], depth: int) -> Iterator[str]:
    if not parts:
        if os.path.isfile(folder):
            yield folder
    elif not _wild(parts[0]):
        yield from _find(os.path.join(folder, parts[0]), parts[1:], depth)
    elif parts[0] == "**":
        yield from _find(folder, parts[1:] or ["*"], depth)
        for entry in _entries(folder) if depth < _MAX_DEPTH else ():
            if entry.is_dir(follow_symlinks=False):
                yield from _find(entry.path, parts, depth + 1)
    else:
        for entry in _entries(folder):
            if _compiled(parts[0]).fullmatch(entry.name):
                yield from _find(entry.path, parts[1:], depth)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            # A name that is not valid text cannot be stored or shown.
            return [entry for entry in entries if not re.search("[\ud800-\udfff]", entry.name)]
    except OSError:
        return []


def signature(path: Path) -> str:
    """Changes when the file does; empty if it is gone. A database changes in its log first."""
    parts = []
    for name in (str(path), f"{path}-wal"):
        try:
            status = os.stat(name)
        except OSError:
            break
        parts.append(f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_mode}")
    return " ".join(parts)


def inside(path: Path, folder: Path) -> bool:
    """Whether the path is among the folder's files, not git's, once every link is followed."""
    real = Path(os.path.realpath(path))
    return real.is_relative_to(folder) and ".git" not in real.relative_to(folder).parts
