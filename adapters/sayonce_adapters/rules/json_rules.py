"""Rules written as a JSON document, as some `.cursorrules` are."""

import json
import re
from collections.abc import Iterator

from sayonce_adapters.rules.blocks import Block

# Strings come first, so that a comment or a comma inside one is left alone.
_LENIENCIES = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*+|,(?=\s*+[}\]])')
_TEXT_KEYS = {"description", "rule", "text", "content", "instruction", "message"}
_SKIPPED_KEYS = {"examples", "example", "name", "id", "version", "author", "severity", "pattern"}
_MAX_DEPTH = 6


def json_blocks(text: str) -> list[Block] | None:
    """Keys as headings and strings as statements. None if the text is not JSON."""
    text = text.replace("\xa0", " ")
    if not text.lstrip().startswith(("{", "[", "//", "```json")):
        return None
    strict = _LENIENCIES.sub(lambda found: found[1] or "", text).strip()
    try:
        value = json.loads(strict.removeprefix("```json").removesuffix("```"), strict=False)
    except (ValueError, RecursionError):
        return None
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for found in _LENIENCIES.finditer(line):
            lines.setdefault(found[0], number)
    blocks = []
    for level, source, statement in _walk(value, 2):
        number = lines.get(json.dumps(source, ensure_ascii=False), lines.get(json.dumps(source), 1))
        blocks.append(Block("heading" if level else "text", number, statement, level=level))
    return blocks


def _walk(value: object, level: int) -> Iterator[tuple[int, str, str]]:
    """Each heading's level (0 for a statement), the string it came from, and its text."""
    if level > _MAX_DEPTH + 2:
        return
    if isinstance(value, str):
        yield from ((0, value, line.strip(" -*")) for line in value.split("\n") if line.strip())
    elif isinstance(value, list):
        for item in value:
            yield from _walk(item, level + isinstance(item, list))
    elif isinstance(value, dict):
        for key, item in value.items():
            words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", key).capitalize()
            if key in _SKIPPED_KEYS or not isinstance(item, str | list | dict):
                continue
            if key in _TEXT_KEYS and isinstance(item, str):
                # Beside a list of rules, a description only introduces them.
                introduces = key == "description" and "rules" in value
                if not introduces and not re.match(
                    r"(?i)\s*+(?:the )?(?:guidelines|format) for", item
                ):
                    yield from _walk(item, level)
            elif isinstance(item, str):
                if "\n" not in item:
                    yield 0, item, f"{words}: {item}"
            elif isinstance(item, list) and item and all(_is_name(part) for part in item):
                yield 0, key, f"{words}: {', '.join(item)}"
            else:
                yield level, key, words
                yield from _walk(item, level + 1)
                yield level, key, ""


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value.isascii() and " " not in value
