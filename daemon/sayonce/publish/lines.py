"""One memory as a line of a slice, and the way back. Text stays text in both directions."""

import re
from typing import Literal

from msgspec import Struct

from sayonce.curate.keys import digest_of, key_of

Section = Literal["Mandatory", "Recommended", "An assistant's notes (not confirmed by the user)"]
MANDATORY: Section = "Mandatory"
RECOMMENDED: Section = "Recommended"
NOTES: Section = "An assistant's notes (not confirmed by the user)"
SECTIONS = (MANDATORY, RECOMMENDED, NOTES)

_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)])(?:[ \t]+|$)")
_SCOPE = re.compile(r"In ((?:`[^`\n]+`, )*`[^`\n]+`) only:\s+")
# A code span, or else a word that several tools would take for a file to import.
_SPAN_OR_IMPORT = re.compile(r"(?<!`)(`++)[^\n]{1,2000}?(?<!`)\1(?!`)|(?<![\w`])@[^\s`]+")


class Line(Struct, frozen=True):
    text: str
    globs: tuple[str, ...] = ()  # named in the line itself
    section: Section = RECOMMENDED
    memory: str = ""
    number: int = 0  # where it was read

    @property
    def likeness(self) -> str:
        return digest_of(key_of(self.text), *self.globs)


def listed(globs: tuple[str, ...]) -> str:
    return ", ".join(f"`{glob}`" for glob in globs)


def bullet(line: Line) -> str:
    scope = f"In {listed(line.globs)} only: " if line.globs else ""
    rows = (scope + line.text).replace("<!-- sayonce", "&lt;!-- sayonce").split("\n")
    fence = ""
    for number, row in enumerate(rows):
        mark = _FENCE.match(row)
        if not fence and not mark:
            rows[number] = _inert(row)
        elif mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence):
            fence = ""
    rows += [fence] if fence else []
    return "- " + "".join(f"  {row}".rstrip() + "\n" for row in rows)[2:]


def _inert(row: str) -> str:
    """Put `@words` in backticks, and keep a comment marker from hiding what follows it."""
    pieces, done = [], 0
    for match in _SPAN_OR_IMPORT.finditer(row):
        word = match[0].rstrip(".,;:!?)]\"'*")
        safe = match[0] if match[1] or word == "@" else f"`{word}`{match[0][len(word) :]}"
        pieces += [_without_comments(row[done : match.start()]), safe]
        done = match.end()
    return "".join(pieces) + _without_comments(row[done:])


def _without_comments(prose: str) -> str:
    return prose.replace("<!--", "&lt;!--")


def parse(text: str, first_number: int = 1) -> list[Line]:
    """The statements in text of ours, as a person or a formatter may have left it."""
    found: list[tuple[list[str], Section, int]] = []
    section, heading, fenced = RECOMMENDED, "", False
    for number, row in enumerate(_without_our_wording(text).split("\n"), first_number):
        fence = _FENCE.match(row)
        if found and (fenced or fence or (row[:2] in ("  ", "") or row[0] == "\t")):
            found[-1][0].append(row[1:] if row[:1] == "\t" else row.removeprefix("  "))
            fenced ^= bool(fence)
        elif re.match(r"#{1,6}\s", row):
            title = row.lstrip("#").strip()
            section = next((each for each in SECTIONS if key_of(each) == key_of(title)), section)
            heading = "" if row[1] == " " or key_of(title) == key_of(section) else f"{title}: "
        elif re.search(r"\w", row):
            start = _BULLET.match(row.strip())
            body = row.strip()[start.end() if start else 0 :].lstrip("> ")
            found.append(([heading + body], section, number))
            fenced = bool(_FENCE.match(body))
    return [_line("\n".join(rows).strip(), section, number) for rows, section, number in found]


def _line(text: str, section: Section, number: int) -> Line:
    scope = _SCOPE.match(text)
    globs = tuple(re.findall(r"`([^`]+)`", scope[1])) if scope else ()
    return Line(
        text[scope.end() if scope else 0 :].replace("&lt;!--", "<!--"), globs, section, "", number
    )


def _without_our_wording(text: str) -> str:
    """Blank out comments and the closing hints, however they have been wrapped."""

    def blank(match: re.Match[str]) -> str:
        ours = match[0].startswith("<") or "sayonce" in match[0]
        return "\n" * match[0].count("\n") if ours else match[0]

    return re.sub(r"^<!--.*-->[ \t]*$|^>.*(?:\n>.*)*", blank, text, flags=re.MULTILINE)
