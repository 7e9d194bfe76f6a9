"""Front matter, read line by line: the tools accept much that a YAML parser rejects."""

import re

from sayonce_adapters.declarations import FrontMatter

_KEY = re.compile(r"""["']?([^\W\d][\w.-]*)["']?[ \t]*:(?!//)(.*)""")
_FLOW_ITEM = re.compile(r"""(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^,])+""")
_QUOTED = re.compile(r"""(?:"((?:[^"\\]|\\.)*+)"|'((?:[^']|'')*+)')(?:\s+#.*)?""")
_BLOCK_SCALAR = re.compile(r"[|>][+-]?")
# Without one of these, `---` followed by "Note: ..." is a ruler and a sentence.
_USUAL_KEYS = {"description", "globs", "name", "paths", "title", "type"}


def split(text: str) -> tuple[FrontMatter, str]:
    """The front matter, and the text with blank lines in its place."""
    lines = text.removeprefix("\ufeff").split("\n")
    values: dict[str, str | list[str]] = {}
    position = 0
    # Editors that add front matter of their own leave two blocks. The tools obey the first.
    while found := _block(lines, position):
        position, block = found
        for key, value in block.items():
            values.setdefault(key, value)
    return values, "\n" * min(position, len(lines) - 1) + "\n".join(lines[position:])


def _block(lines: list[str], position: int) -> tuple[int, FrontMatter] | None:
    rest = range(position, len(lines))
    start = next((index for index in rest if lines[index].strip()), None)
    if start is None or lines[start].strip() != "---":
        return None
    rest = range(start + 1, len(lines))
    end = next((index for index in rest if lines[index].rstrip() in ("---", "...")), None)
    if end is None:
        return None
    inner = [line for line in lines[start + 1 : end] if line.strip()[:1] not in ("", "#")]
    if not inner:
        return end + 1, {}
    values = _values(inner)
    keyed = any(key[0].islower() or key.lower() in _USUAL_KEYS for key in values)
    return (end + 1, values) if keyed and _KEY.match(inner[0].strip()) else None


def _values(lines: list[str]) -> FrontMatter:
    entries: list[tuple[int, str, list[str]]] = []
    for line in lines:
        indent = len(line) - len(line.lstrip())
        key = _KEY.match(line.strip())
        continues = entries and indent > entries[-1][0] and any(entries[-1][2][:2])
        if key and not continues:
            entries.append((indent, key[1], [key[2].strip()]))
        elif entries:
            entries[-1][2].append(line.strip())
    values: dict[str, str | list[str]] = {}
    # A nested key, as under `metadata:`, counts unless the top level has it too.
    for _, name, parts in sorted(entries, key=lambda entry: entry[0]):
        values.setdefault(name, _value(parts[0], parts[1:]))
    return values


def _value(first: str, rest: list[str]) -> str | list[str]:
    if _BLOCK_SCALAR.fullmatch(first):
        return " ".join(rest)
    if not first and rest and rest[0].startswith("-"):
        return [item for line in rest if (item := _scalar(line.removeprefix("-")))]
    value = " ".join([first, *rest]).strip()
    bare = value.split(" #")[0].rstrip()
    if bare.startswith("[") and bare.endswith("]"):
        return [item for part in _FLOW_ITEM.findall(bare[1:-1]) if (item := _scalar(part))]
    return _scalar(value)


def _scalar(value: str) -> str:
    value = value.strip()
    if quoted := _QUOTED.fullmatch(value):
        if quoted[1] is not None:
            return re.sub(r'\\(["\\])', r"\1", quoted[1])
        return quoted[2].replace("''", "'")
    value = re.split(r"(?:^| )# ", value, maxsplit=1)[0].rstrip()
    words = {"true": "true", "yes": "true", "false": "false", "no": "false", "null": "", "~": ""}
    return words.get(value.lower(), value)
