"""Errors written for the user: what went wrong, and what to do about it."""


class SayonceError(Exception):
    """A fault the user can act on. It is shown without a traceback."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class NotFoundError(SayonceError):
    """The memory, session or project that was asked for does not exist."""


def describe(error: BaseException) -> str:
    """One line that names the cause, without Python's error numbers."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    lines = str(error).strip().splitlines()
    return lines[0][:300] if lines else type(error).__name__
