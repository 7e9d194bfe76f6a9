"""Blank out what no person wrote as a rule: comments, managed blocks and merge conflicts."""

import re

from sayonce_adapters.rules.code import fenced_lines, mask_spans

_OUR_MARKER = re.compile(r"<!--\s*+sayonce:(begin|end)\s*+-->")
_COMMENT = re.compile(r"(?:<!--|\[//\]: #|#{1,6} |//)(.{1,200})")
_EDGE = re.compile(r"(?<![a-z])(?:(begin|start)s?|ends?)(?![a-z])")
_TAG = re.compile(r"<(/?)([a-z][\w:-]*+)[^<>]*+>")
# People structure their own rules with tags too (<rules>, <code_style>), so the name must tell.
_MANAGED_TAG = re.compile(
    r"mem-context|laravel-boost|skills?[_-]system|available[_-]skills|generated|managed"
    r"|system-reminder|^(?:bad-|good-)?examples?$|^(?:script|style|svg)$"
)
_GENERATED = re.compile(
    r"auto-?\s?generated|generated (?:automatically|by|from)"
    r"|automatically (?:generated|managed|updated)|@generated|managed by.{0,80}(?:not edit|overwr)",
)
_ABOUT_THE_TEXT = re.compile(
    r"\W*+(?:(?:note|warning|important)\W++)?(?:this (?:file|document|section|block) (?:is|was) )"
    r"|\W*+(?:auto-?\s?generated|generated) (?:by|from|file)\b.{0,120}(?:do not|don't) (?:edit|mod)"
)


def without_managed(text: str) -> str:
    """The text with the same number of lines, and only what its owner wrote."""
    lines = list(fenced_lines(_without_ours(text)))
    # +1 where a region opens and -1 after it, so that nested regions cost no more than flat ones.
    edges = [0] * (len(lines) + 1)
    for start, end in _conflicts(lines) + _regions(lines):
        edges[start] += 1
        edges[end + 1] -= 1
    kept, depth = [], 0
    for (line, _), edge in zip(lines, edges, strict=False):
        depth += edge
        kept.append("" if depth else line)
    return without_comments("\n".join(kept))


def without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    kept, inside = [], False
    last_close = text.count("\n", 0, max(text.rfind("-->"), 0))
    for number, (line, code) in enumerate(fenced_lines(text)):
        if not inside and (code or "<!--" not in line):
            kept.append(line)
            continue
        masked, parts, position = mask_spans(line), [], 0
        while True:
            if inside:
                position = line.find("-->", position) + 3
                if position < 3:
                    break
                inside = False
            start = masked.find("<!--", position)
            # A comment that never ends hides the rest only if it starts its line.
            if start < 0 or (number > last_close and line[:start].strip()):
                parts.append(line[position:])
                break
            parts.append(line[position:start])
            position, inside = start + 2, True
        kept.append("".join(parts).rstrip())
    return "\n".join(kept)


def _without_ours(text: str) -> str:
    """Fences do not count here: one left open above our block must not bring it back as rules."""
    if "sayonce:" not in text:
        return text
    kept, inside = [], False
    for line in text.split("\n"):
        markers = _OUR_MARKER.findall(mask_spans(line))
        kept.append("" if inside or markers else line)
        inside = markers[-1] == "begin" if markers else inside
    return "\n".join(kept)


def _conflicts(lines: list[tuple[str, bool]]) -> list[tuple[int, int]]:
    regions, start = [], None
    for number, (line, _) in enumerate(lines):
        if line.startswith("<<<<<<<") and start is None:
            start = number
        elif line.startswith(">>>>>>>"):
            regions.append((number if start is None else start, number))
            start = None
    return regions if start is None else [*regions, (start, len(lines) - 1)]


def _regions(lines: list[tuple[str, bool]]) -> list[tuple[int, int]]:
    regions = []
    opened: dict[str, int] = {}
    at_top = True
    for number, (raw, code) in enumerate(lines):
        line = raw.strip().lower()
        if code or not line:
            continue
        if _is_notice(line):
            whole = at_top and not re.search(r"section|block|begin|start", line)
            regions.append((number, len(lines) - 1 if whole else number))
        # The notice of a generated file may follow its title, but none of its text.
        at_top = at_top and line.startswith("# ")
        name, opens = _marker(line)
        if not name:
            continue
        if opens:
            opened.setdefault(name, number)
        elif name in opened:
            regions.append((opened.pop(name), number))
    return regions


def _is_notice(line: str) -> bool:
    """Whether the line says that a program writes this text."""
    about = line.startswith("<!--") or _ABOUT_THE_TEXT.match(line)
    return bool(about and _GENERATED.search(line))


def _marker(line: str) -> tuple[str, bool]:
    """The name of the region that this line opens (True) or closes. Empty if it does neither."""
    if tag := _TAG.fullmatch(line):
        return (f"<{tag[2]}" if _MANAGED_TAG.search(tag[2]) else ""), not tag[1]
    if not (comment := _COMMENT.fullmatch(line)):
        return "", False
    content = comment[1].strip()
    edge = _EDGE.search(content)
    words = re.findall(r"[^\W_]+", _EDGE.sub(" ", content))
    if not words or words[0] in ("prettier", "markdownlint", "manual", "user", "custom"):
        return "", False  # these fence off the owner's text from a program
    if line.startswith("<!--"):
        # An opener often carries a version or a hash that its closer lacks.
        return words[0], bool(edge[1]) if edge else not content.startswith("/")
    # As a heading or a line comment, only the same words on both sides make a pair.
    return (" ".join(["#", *words]), bool(edge[1])) if edge else ("", False)
