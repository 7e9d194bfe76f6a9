"""`import`: transcripts and exports from anywhere, recognised by their content."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from sayonce.context import Context
from sayonce.ingest import identity, reading
from sayonce.ingest.reading import Found
from sayonce.ingest.redact import redact
from sayonce.store.files import FileRecord
from sayonce_adapters.adapter import Adapter
from sayonce_adapters.declarations import Source
from sayonce_adapters.records import UnreadableError
from sayonce_config.errors import NotFoundError, SayonceError, describe

_HEAD = 256 << 10
_NEVER_ENTERED = {".git", "node_modules", ".venv"}


class Imported(Struct):
    files: int = 0
    sessions: int = 0
    turns: int = 0  # those that were not stored already
    unrecognised: int = 0
    errors: list[str] = []


def import_path(
    context: Context, path: Path, project: str | None, result: Imported
) -> Iterator[None]:
    """Fill in `result`, pausing after each batch."""
    if not path.is_absolute() or not path.exists():
        raise NotFoundError(f"{path} does not exist.", "Give a transcript, an export or a folder.")
    checkout = identity.register(context, project).path if project else None
    sessions: set[tuple[str, str]] = set()
    for file in _files(path):
        record = FileRecord(str(file), "", "transcript")
        try:
            adapter = _recognise(context, file)
            if adapter is None:
                result.unrecognised += 1
                continue
            record.modified = file.stat().st_mtime
            found = Found(file, adapter, Source("transcript", file.parent, file.name), checkout)
            for progress in reading.read_transcript(context, found, record, imported=True):
                sessions.update(progress.sessions)
                result.sessions = len(sessions)
                result.turns += progress.turns
                yield
            result.files += 1
        except (OSError, UnreadableError) as error:
            result.errors.append(f"{file}: {redact(describe(error))}")
        result.errors += [f"{file}: {fault}" for fault in record.skipped]
    if result.errors and not result.files:
        raise SayonceError(f"{result.errors[0]}.", "Nothing more was imported.")
    if not result.files:
        titles = (each.title for each in context.adapters if type(each).read is not Adapter.read)
        raise SayonceError(
            f"{path} holds no transcript or export that sayonce recognises.",
            f"It reads those of {', '.join(titles)}.",
        )


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(set(subfolders) - _NEVER_ENTERED)
        yield from filter(Path.is_file, (Path(folder, name) for name in sorted(names)))


def _recognise(context: Context, file: Path) -> Adapter | None:
    with file.open("rb") as stream:
        head = stream.read(_HEAD)
    return next((each for each in context.adapters if each.recognises(file, head)), None)
