"""Read the structure that people give to text without Markdown's marks."""

import re
import unicodedata

from sayonce_adapters.rules.code import fenced_lines

_BULLET = re.compile(r"\s*+(?:[-*+]|\d{1,3}[.)])\s")
_OTHER_BULLET = re.compile(r"^(\s*+)(?:[•●◦▪‣・·]\s*+|[–—]\s++|-(?=[A-Z][a-z]|[^\x00-\u2e7f]))")
_QUOTE = re.compile(r"^(\s*+)(?:> ?)++(?:\[![A-Z]++\])?")
_TAG_LINE = re.compile(r"\s*+<(/?)([A-Za-z][\w:-]*+)(?:\s[^<>]*+)?/?>\s*+")
_HTML = {"a", "br", "center", "details", "div", "hr", "img", "p", "picture", "source", "summary"}
_LINK_TARGET = re.compile(r"\s*+\[[^\]]++\]: \S++(?: [\"(].*)?")
_MESSAGE = re.compile(r'\s*+message: "([^"]++)"\s*+')
_ENDS = tuple(".!?。！？।؟")
_OPEN_END = re.compile(
    r"(?:[,(，、—–]|\b(?:a|an|and|are|as|at|by|for|from|in|is|of|on|or|than|that|the|to|with))$"
)
# A sentence that starts like this needs the one before it.
LEANS_BACK = re.compile(
    r"\W{0,3}(?:This(?! (?:project|repo|file|doc|app|code|lib|pack|section"
    r"|is (?:an?|the) ))|These|That"
    r"|It(?! is (?:important|essential|critical))|They|Otherwise|Instead,|But|However|Then|Except"
    r"|Exception|Unless|So|Especially|At this point"
    r"|In (?:this|that) case|For example|E\.g\.|If (?:so|not)|Why|Reason|Rationale)\b"
)
_LABEL = re.compile(r"\*\*[^*]{1,60}(?::\*\*|\*\*:)|[✅❌⚠☐☑✓✗]|\[[ xX]\]")
_WRAPPED = 58  # columns; nobody wraps narrower
TAG_LEVEL = 5  # the heading levels given to <section> tags and to bare titles
BARE_LEVEL = 6


def width(text: str) -> int:
    """Columns, which compare lengths across scripts better than characters do."""
    return len(text) if text.isascii() else len(text) + sum(map(_is_wide, text))


def as_markdown(text: str) -> str:
    """The same lines, with bare titles, odd bullets and section tags in Markdown's form."""
    marked = list(fenced_lines(_without_bare_data(text)))
    lines = [line if code else _normal(line) for line, code in marked]
    has_headings = any(line.startswith("#") and not code for line, code in marked)
    following, gap = "", False
    for index in reversed(range(len(lines))):
        line = lines[index]
        if not line.strip():
            gap = True
            continue
        before = lines[index - 1] if index else ""
        starts = not before.strip() or before.startswith("#")
        if not marked[index][1] and _is_title(line, following, gap, starts, before, has_headings):
            lines[index] = f"{'#' * BARE_LEVEL} {line.strip()}"
        following, gap = lines[index], False
    return "\n".join(lines)


def _without_bare_data(text: str) -> str:
    """Blank out unfenced JSON, and of a <rule> written in YAML keep only the messages."""
    lines = text.split("\n")
    start, closer = 0, ""
    for index, (line, code) in enumerate(fenced_lines(text)):
        line = line.rstrip()
        if code:
            continue
        if closer and line.rstrip(";,") == closer:
            found = (_MESSAGE.fullmatch(inner) for inner in lines[start : index + 1])
            lines[start : index + 1] = [f"- {one[1]}" if one else "" for one in found]
            closer = ""
        elif line == "{":
            start, closer = index, "}"
        elif line.startswith("name:") and lines[index - 1].strip() == "<rule>":
            start, closer = index - 1, "</rule>"
    return "\n".join(lines)


def _normal(line: str) -> str:
    line = _QUOTE.sub(r"\1", line.replace("\xa0", " ").replace("\u200b", "")).rstrip()
    if tag := _TAG_LINE.fullmatch(line):
        name = "" if tag[1] else re.sub("[_-]", " ", tag[2]).capitalize()
        return "" if tag[2].lower() in _HTML else f"{'#' * TAG_LEVEL} {name}"
    if _LINK_TARGET.fullmatch(line):
        return ""
    return _OTHER_BULLET.sub(r"\1- ", re.sub(r"^(#{2,6}+)(?=\w)", r"\1 ", line))


def _is_title(
    line: str, following: str, gap: bool, starts: bool, before: str, has_headings: bool
) -> bool:
    text = line.strip()
    if line.startswith(("   ", "\t")) or width(text) > 50 or _BULLET.match(line) or not following:
        return False
    if _indent(line) > _indent(following) or (not starts and _indent(line) > _indent(before)):
        return False
    if re.fullmatch(r"\*\*[^*]++\*\*", text):
        return _indent(line) == 0 and not text.strip("*").endswith((*_ENDS, ":", "："))
    if not text[0].isalpha() or text[0].islower() or text.endswith((*_ENDS, ":", "：", ",")):
        return False
    if set(following.strip()) <= set("-=") or re.search(r"[|`:=]", text) or text.count(" ") > 5:
        return False
    if _BULLET.match(following):
        return starts or bool(_BULLET.match(before)) or before.endswith(_ENDS)
    words = [word for word in text.split() if len(word) > 3]
    titled = bool(words) and all(word[0].isupper() for word in words)
    commands = re.match(r"(?i)(?:use|prefer|avoid|no|never|always|do|don't|follow) ", text)
    return starts and titled and not (commands or has_headings or (gap and following[0] == "#"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def statements(lines: list[str], in_item: bool = False) -> list[tuple[int, str]]:
    """A paragraph's statements and their line offsets: it may be wrapped, or hold one a line."""
    lines = [line.strip() for line in lines]
    widths = [width(line) for line in lines]
    closed = in_item or lines[-1].rstrip("*_)\"'").endswith((*_ENDS, ":", "："))
    open_ends = [not line.rstrip("*_)\"'").endswith(_ENDS) for line in lines]
    limit = max(_WRAPPED, min(max(widths), 100) - 30)
    # A line is full if the next one's first word would not have fitted on it.
    next_words = [len(line.split(" ")[0]) if line.isascii() else 0 for line in [*lines[1:], ""]]
    full = [size + word >= limit for size, word in zip(widths, next_words, strict=True)]
    lower = [line[:1].islower() for line in lines]
    # Where every line starts in lower case and none ends in a stop, that is the writer's habit.
    habit = lower[0] and all(open_ends)
    wraps = [
        open_ends[index]
        and (
            bool(_OPEN_END.search(lines[index][-8:]))
            or (lower[index + 1] and not habit and (closed or full[index] or not lower[index]))
            or (in_item and not lines[index + 1][:1].isupper())
            or (closed and (full[index] or not lines[index + 1][:1].isalpha()))
            or lines[index].endswith((":", "："))
        )
        for index in range(len(lines) - 1)
    ]
    wrapped = any(wrap and full[index] for index, wrap in enumerate(wraps))
    groups = [(0, [lines[0]])]
    for index, line in enumerate(lines[1:]):
        joins = wraps[index] or (wrapped and full[index]) or LEANS_BACK.match(line)
        if joins and not (_LABEL.match(line) and not _OPEN_END.search(lines[index][-8:])):
            groups[-1][1].append(line)
        else:
            groups.append((index + 1, [line]))
    return [(index, unwrap(group)) for index, group in groups]


def unwrap(lines: list[str]) -> str:
    """One line. Scripts that use no spaces get none."""
    parts: list[str] = []
    for line in filter(None, (line.strip().removesuffix("\\").strip() for line in lines)):
        if parts and not (_is_unspaced(parts[-1][-1]) and _is_unspaced(line[0])):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _is_unspaced(character: str) -> bool:
    return _is_wide(character) and not "가" <= character <= "힣"
