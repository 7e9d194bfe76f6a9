"""Edit JSON with comments in place. Taking out what was put in leaves the text as it was."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sayonce_adapters import jsonc

_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:[^"\\]++|\\.)*+"?|[][{},]|[^][{},:\s"/]+)', re.DOTALL
)
_REST_OF_LINE = re.compile(r"[ \t]*+//[^\r\n]*")
_INDENT = re.compile(r"[ \t]*")


@dataclass
class _Node:
    start: int
    end: int
    lead: int  # where its key starts, or in a list the value itself
    key: str | None = None
    comma: int | None = None  # the one that follows it
    children: list["_Node"] = field(default_factory=list)

    def child(self, key: str | int) -> "_Node | None":
        if isinstance(key, int):
            return self.children[key] if key < len(self.children) else None
        return next((each for each in reversed(self.children) if each.key == key), None)


class Json:
    def load(self, text: str) -> Any:
        return jsonc.loads(text) if any(_tokens(text)) else jsonc.loads(text + "\n{}")

    def put(self, text: str, keys: Sequence[str | int], value: object) -> str:
        newline = "\r\n" if "\r\n" in text else "\n"
        if not any(_tokens(text)):
            text += (newline if text and text[-1] != "\n" else "") + "{}" + newline
        root, parent = _find(text, keys[:-1])
        last = parent.children[-1] if parent.children else None
        unit = _indent(text, root.children[0].lead) if root.children else "  "
        # What was written on one line stays on one line.
        model = parent if last else root
        flat = bool(model.children) and "\n" not in text[model.start : model.end]
        outer = _indent(text, parent.start)
        gap = "" if flat else newline + (_indent(text, last.lead) if last else outer + unit)
        written = json.dumps(value, indent=None if flat else unit, ensure_ascii=False)
        written = written.replace("\n", gap)
        if old := parent.child(keys[-1]):
            return text[: old.start] + written + text[old.end :]
        written = gap + (f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else "") + written
        if last is None:
            at = parent.start + 1
            closing = "" if flat or "\n" in text[at : parent.end] else newline + outer
            at = _past_comment(text, at)
            return text[:at] + written + closing + text[at:]
        if last.comma is not None:
            at = _past_comment(text, last.comma + 1)
            return text[:at] + written + "," + text[at:]
        at = last.end if flat else _past_comment(text, last.end)
        return text[: last.end] + "," + text[last.end : at] + written + text[at:]

    def remove(self, text: str, keys: Sequence[str | int]) -> str:
        parent = _find(text, keys[:-1])[1]
        node = parent.child(keys[-1])
        assert node
        start, end = len(text[: node.lead].rstrip()), node.end
        if node.comma is not None:
            text = text[: node.comma] + text[node.comma + 1 :]
        elif len(parent.children) == 1 and not text[end : parent.end - 1].strip():
            end = parent.end - 1 if start == parent.start + 1 else end
        # A comment must not swallow what now follows it.
        if "//" in text[text.rfind("\n", 0, start) + 1 : start] and text[end] not in "\r\n":
            start = node.lead
        text = text[:start] + text[end:]
        if node.comma is None and len(parent.children) > 1:
            comma = parent.children[-2].comma
            assert comma
            text = text[:comma] + text[comma + 1 :]
        return text


def _tokens(text: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text) if token[1])


def _find(text: str, keys: Sequence[str | int]) -> tuple[_Node, _Node]:
    """The root, and the node under `keys`. The text must be valid."""
    tokens = _tokens(text)
    root = node = _parse(next(tokens), tokens)
    for key in keys:
        child = node.child(key)
        assert child
        node = child
    return root, node


def _parse(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    node = _Node(first.start(), first.end(), first.start())
    for token in tokens if first[0] in ("{", "[") else ():
        if token[0] in ("}", "]"):
            node.end = token.end()
            break
        if token[0] == ",":
            if node.children:
                node.children[-1].comma = token.start()
        elif first[0] == "[":
            node.children.append(_parse(token, tokens))
        else:
            child = _parse(next(tokens), tokens)
            child.lead, child.key = token.start(), json.loads(token[0], strict=False)
            node.children.append(child)
    return node


def _indent(text: str, index: int) -> str:
    found = _INDENT.match(text, text.rfind("\n", 0, index) + 1)
    return found[0] if found else ""


def _past_comment(text: str, index: int) -> int:
    found = _REST_OF_LINE.match(text, index)
    return found.end() if found else index
