"""Errors written for the user: what went wrong, and what to do about it."""

import errno

_SQLITE_FULL = 13


class SayonceError(Exception):
    """A fault the user can act on. It is shown without a traceback."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class NotFoundError(SayonceError):
    """The memory, session or project that was asked for does not exist."""


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorcode", 0) == _SQLITE_FULL


def describe(error: BaseException) -> str:
    """One line that names the cause, without Python's error numbers."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    lines = str(error).strip().splitlines()
    return lines[0][:300] if lines else type(error).__name__
