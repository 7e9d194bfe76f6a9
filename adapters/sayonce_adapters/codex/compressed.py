"""Read a rollout that Codex has compressed with Zstandard."""

import io
from collections.abc import Iterator
from pathlib import Path

import zstandard

from sayonce_adapters.jsonl import Convert, convert_lines, lines_of
from sayonce_adapters.records import Batch, Position, UnreadableError

MAGIC = b"\x28\xb5\x2f\xfd"
_MAX_UNPACKED = 8 << 30


def unpack_head(head: bytes) -> bytes:
    try:
        return zstandard.ZstdDecompressor().stream_reader(head).read(256 << 10)
    except zstandard.ZstdError:
        return b""


def read(path: Path, position: Position, convert: Convert) -> Iterator[Batch]:
    """Such a file is written once, so any change means reading it from the start."""
    status = path.stat()
    stamp = [status.st_size, status.st_mtime_ns]
    position = position if position.get("stamp") == stamp else {}
    try:
        with path.open("rb") as file:
            stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            stream.seek(position.get("offset", 0))
            lines = lines_of(io.BufferedReader(stream), position)
            for batch in convert_lines(lines, position, convert):
                if batch.position["offset"] > _MAX_UNPACKED:
                    raise UnreadableError("It unpacks to more than 8 GiB")
                batch.position["stamp"] = stamp
                yield batch
    except zstandard.ZstdError as error:
        raise UnreadableError(f"Its compression is damaged: {error}") from None
