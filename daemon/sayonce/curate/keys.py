"""When two texts are the same wording. Keys are digests, so they hold nothing to redact."""

import hashlib
import re
import unicodedata

_BULLET = re.compile(r"^[ \t]*(?:[-*+]|\d{1,3}[.)])[ \t]+", re.MULTILINE)
_FENCED = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)
_NOT_A_WORD = re.compile(r"\W+")
_FORMATTING = str.maketrans("", "", "*_`\\\"'‘’“”")


def digest_of(*parts: object) -> str:
    content = "\0".join(map(str, parts)).encode(errors="replace")
    return hashlib.blake2b(content, digest_size=10).hexdigest()


def key_of(text: str) -> str:
    """Blind to what a formatter or our own escaping changes: case, spacing, emphasis, bullets."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("&lt;", "<")
    parts = _FENCED.split(text)
    parts[0::2] = [_BULLET.sub("", prose).translate(_FORMATTING) for prose in parts[0::2]]
    parts[1::2] = [_NOT_A_WORD.sub("", code) for code in parts[1::2]]
    return digest_of("".join("".join(parts).split()).rstrip(".!;。"))
