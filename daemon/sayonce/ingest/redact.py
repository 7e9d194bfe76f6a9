"""The one gate before storage: no secret and no hidden text gets past it."""

import hashlib
import inspect
import re
import sys
from collections.abc import Iterator

from sayonce.ingest import hidden_text, secret_checks, secret_patterns
from sayonce.ingest.secret_patterns import PATTERNS, Pattern

REDACTED = "[REDACTED]"

# From the source, so that a changed check counts as much as a changed expression.
_MODULES = (secret_patterns, secret_checks, hidden_text, sys.modules[__name__])
VERSION = hashlib.sha256("".join(map(inspect.getsource, _MODULES)).encode()).hexdigest()[:16]

_COMPILED = {pattern.name: re.compile(pattern.expression) for pattern in PATTERNS}
_MAX_PASSES = 4
_SHORTEST_KEY = 14
_TEXT_HINTS = [(hint, n) for n, one in enumerate(PATTERNS) if not one.word for hint in one.hints]
_WORD_HINTS = [(hint, n) for n, one in enumerate(PATTERNS) if one.word for hint in one.hints]


def redact(text: str) -> str:
    """The text with each secret replaced, and as many lines as before."""
    text = hidden_text.remove(text)
    # Removing one secret can uncover another, and a second call must find nothing left to do.
    for _ in range(_MAX_PASSES):
        before = text
        for pattern in _hinted(_lower(text)):
            text = _apply(pattern, text)
        if text == before:
            break
    return text


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter whose lower case is longer


def _hinted(lower: str) -> list[Pattern]:
    found = {index for hint, index in _TEXT_HINTS if hint in lower}
    if long_words := " ".join([word for word in lower.split() if len(word) >= _SHORTEST_KEY]):
        found.update([index for hint, index in _WORD_HINTS if hint in long_words])
    return [PATTERNS[index] for index in sorted(found)]


def _apply(pattern: Pattern, text: str) -> str:
    expression = _COMPILED[pattern.name]
    starts = _hint_positions(pattern, _lower(text)) if pattern.at_hint else None
    parts: list[str] = []
    copied = position = 0
    while True:
        if starts is None:
            found = expression.search(text, position)
        else:
            tries = (expression.match(text, at) for at in starts if at >= position)
            found = next(filter(None, tries), None)
        if not found:
            return "".join([*parts, text[copied:]])
        start, position = found.span(found.lastindex or 0)
        if pattern.confirm(found):
            lines = text[start:position].split("\n")
            parts += [text[copied:start], "\n".join(line.strip() and REDACTED for line in lines)]
            copied = position
        elif position - start < 200:
            position = max(start, found.start() + 1)  # the value may itself name a secret


def _hint_positions(pattern: Pattern, lower: str) -> Iterator[int]:
    positions = []
    for hint in pattern.hints:
        position = -1
        while (position := lower.find(hint, position + 1)) >= 0:
            positions.append(position)
    return iter(sorted(positions))
