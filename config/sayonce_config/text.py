"""Decode the files that people save, whatever their editor did to them."""

import codecs
import stat
from pathlib import Path
from typing import BinaryIO, NamedTuple

# UTF-32 first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""


def encoding_of(head: bytes) -> Encoding:
    """The encoding that a file's first bytes announce, else UTF-8."""
    for mark, codec in _MARKS:
        if head.startswith(mark):
            return Encoding(codec, mark)
    sample = head[:400]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 > min(even, odd) * 4:
        return Encoding("utf-16-le" if odd > even else "utf-16-be")
    return Encoding()


def decode(content: bytes) -> str:
    """Text with LF line ends. Never fails: what is not UTF-8 is taken for Windows-1252."""
    codec, mark = encoding_of(content)
    text = content[len(mark) :].decode(codec, "sayonce-legacy" if codec == "utf-8" else "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _as_legacy(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("sayonce-legacy", _as_legacy)


def open_regular(path: Path) -> BinaryIO:
    """Raises OSError for a FIFO or a device, which could hang or never end."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise OSError(0, "It is not a regular file", str(path))
    return path.open("rb", buffering=64 << 10)  # lines of logs are longer than the default


def read_bytes(path: Path, limit: int) -> bytes:
    """A regular file's content. Raises OSError past `limit`."""
    with open_regular(path) as file:
        if path.stat().st_size > limit:
            raise OSError(0, f"It is larger than the limit of {limit >> 20} MiB", str(path))
        return file.read()


def read_text(path: Path, limit: int = 4 << 20) -> str:
    return decode(read_bytes(path, limit))
