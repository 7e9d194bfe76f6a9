"""Small pieces that every transcript reader needs."""

import hashlib
from datetime import datetime

_LAST_SECOND = 32_503_680_000  # the year 3000; a larger number is in milliseconds


def timestamp(value: object) -> float | None:
    """Seconds since the epoch from ISO 8601, seconds or milliseconds; None for anything else."""
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value).timestamp()
        except (ValueError, OverflowError, OSError):
            return None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if not 0 < value < _LAST_SECOND * 1000:
        return None
    return value / 1000 if value > _LAST_SECOND else float(value)


def content_key(*parts: object) -> str:
    """A turn's key, for a format that gives it no id."""
    content = "\0".join(map(str, parts)).encode(errors="replace")
    return hashlib.blake2b(content, digest_size=10).hexdigest()
