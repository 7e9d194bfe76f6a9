"""Note the folders that exist only because of us, so that uninstalling can take them away."""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path

from sayonce_config.atomic import write_atomically
from sayonce_config.paths import Paths


def missing(folders: Iterable[Path]) -> set[Path]:
    """What making these folders would make."""
    return {each for folder in folders for each in (folder, *folder.parents) if not each.exists()}


def note(paths: Paths, folders: set[Path]) -> None:
    known = noted(paths)
    if folders - known:
        paths.create()
        content = json.dumps(sorted(map(str, known | folders)), indent=2)
        write_atomically(_file(paths), content.encode(), mode=0o600)


def noted(paths: Paths) -> set[Path]:
    try:
        return set(map(Path, json.loads(_file(paths).read_bytes())))
    except (OSError, ValueError, TypeError):
        return set()


def remove_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):  # the inner before the outer
        with contextlib.suppress(OSError):
            folder.rmdir()


def _file(paths: Paths) -> Path:
    return paths.data / "folders.json"
