"""The one gate before storage: no secret and no hidden text gets past it."""

import hashlib
import inspect
import re
import sys

from sayonce.ingest import hidden_text, secret_patterns
from sayonce.ingest.secret_patterns import PATTERNS, Pattern

REDACTED = "[REDACTED]"

# From the source, so that a changed check counts as much as a changed expression.
_MODULES = (secret_patterns, hidden_text, sys.modules[__name__])
VERSION = hashlib.sha256("".join(map(inspect.getsource, _MODULES)).encode()).hexdigest()[:16]

_COMPILED = {pattern.name: re.compile(pattern.expression) for pattern in PATTERNS}
_HINTS = tuple((hint, pattern) for pattern in PATTERNS for hint in pattern.hints)
_MAX_PASSES = 4


def redact(text: str) -> str:
    """The text with each secret replaced, and as many lines as before."""
    text = hidden_text.remove(text)
    # Removing one secret can uncover another, and a second call must find nothing left to do.
    for _ in range(_MAX_PASSES):
        before, lower = text, text.lower()
        for pattern in {
            pattern.name: pattern for hint, pattern in _HINTS if hint in lower
        }.values():
            text = _apply(pattern, text)
        if text == before:
            break
    return text


def _apply(pattern: Pattern, text: str) -> str:
    expression = _COMPILED[pattern.name]
    parts, copied, position = [], 0, 0
    while found := expression.search(text, position):
        start, position = found.span(found.lastindex or 0)
        if pattern.confirm(found):
            lines = text[start:position].split("\n")
            parts += [text[copied:start], "\n".join(line.strip() and REDACTED for line in lines)]
            copied = position
        elif position - start < 200:
            position = max(start, found.start() + 1)  # the value may itself name a secret
    return "".join([*parts, text[copied:]])
