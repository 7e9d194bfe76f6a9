"""JSON with comments and trailing commas, as editors and OpenCode keep their settings."""

import json
import re
from typing import Any

# Unclosed strings and comments match to the end, which keeps the search linear.
_STRING = r'("(?:[^"\\]++|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*+[}\]])", re.DOTALL)


def loads(text: str) -> Any:
    """Raises ValueError, with the line and column in `text`, if it is not valid."""
    for pattern in (_COMMENT, _LAST_COMMA):
        text = pattern.sub(_blank, text)
    try:
        return json.loads(text.removeprefix("\ufeff"), strict=False)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _blank(match: re.Match[str]) -> str:
    return match[1] or re.sub(r"[^\n]", " ", match[0])
