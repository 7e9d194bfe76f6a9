"""Find the sentences that a person typed, leaving out code, logs, quotations and pastes."""

import re
from collections.abc import Iterator

import msgspec

# Nobody types more than this. Of a longer turn only the two ends are the user's own words.
LONGEST_TURN = 4000
LONGEST_SENTENCE = 400

_BULLET = re.compile(r"(?:[-*•+]|\d{1,2}[.)])\s+")
_FENCE = re.compile(r"```|~~~")
_TAG = re.compile(r"<([A-Za-z][\w-]{0,40})(?: [^<>]{0,200})?>")
_MACHINE_LINE = re.compile(
    r"""[>|$#{}⎿●⏺│❯✓✗⚠@+]\s|[>|{}⎿●⏺│]|\#{2,}|//|/\*|--\s|<!--|\[?\d{2,4}[-:/]\d\d[-:/]\d\d
    |\[(?!REDACTED|Image)\w{3,12}\]|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?)\b
    |(?i:[\w.]{0,40}(?:error|warning|exception|hint)(?:\[\w{1,12}\]|\ \w{1,6}\d{1,6})?):
    |npm\ (?:ERR|WARN)|at\ \S{1,200}\ ?\(|File\ "|\S{1,200}[:(]\d{1,6}[:,)]|\d{1,5}\s?[|→:]
    |(?:def|class|import|const|let|var|func|fn|return)\ [^\n]{0,200}[=({]
    |(?:Assistant|User|Human|System|AI|Claude|ChatGPT):""",
    re.VERBOSE,
)
_INTRODUCES_PASTE = re.compile(
    r"\b(?:says?|said|wrote|writes|reads|replied|suggest(?:s|ed)|comment(?:s|ed)?|feedback|reviews?"
    r"|outputs?|logs?|errors?|messages?|e-?mail|prompt|text|translate|summari[sz]e|proofread"
    r"|rewrite|paste[ds]?|docs|article|issue|ticket|spec|requirements|response|example|readme"
    r"|contents?|here(?:'s| is| are)|got|getting|this|following)\b[^.:\n]{0,60}:$",
    re.IGNORECASE,
)
_QUOTES_ON = re.compile(
    r"\b(?:says|(?<!i )said|wrote|reads|replied|translate|summari[sz]e|proofread|rewrite|rephrase)"
    r"\b[^.:]{0,40}: "
)
_OWN_LIST = re.compile(
    r"\b(?:remember|from now on|going forward|rules?|conventions?|in mind|always|never)\b",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(r"^(?:#{1,6} \S|\*\*[^*\n]{1,80}\*\*:?$|You are an? )", re.MULTILINE)
_QUOTED = re.compile(
    r"""`[^`\n]{1,300}`|"[^"]{1,600}"|“[^“”]{1,600}”|「[^「」]{1,300}」|«[^«»]{1,300}»
    |(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)""",
    re.VERBOSE,
)
# One asterisk or underscore may belong to a glob or a name, so it counts only around these words.
_EMPHASIS = re.compile(
    r"(?<![\w*/])(\*{2,3}|(?:\*|__?)(?=(?:always|never|not|don't|do not|must|only)[*_]))"
    r"\w[^*\n]{0,200}?(?<![ /])(\1)(?![\w*/])"
)
_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<![.!?])[.!?]++\)?(?=\s|$)|[。！？]++"
    r"|(?<=[a-z]{3})[.!?](?=(?:i|i'd|i'm|always|never|please) [a-z])",  # a space left out
    re.IGNORECASE,
)


class Sentence(msgspec.Struct, frozen=True):
    """One typed sentence. `bare` is as long as `text`, so a match in one locates the other."""

    text: str
    bare: str
    start: int  # in the turn
    line: int
    item: bool  # stands in a bulleted or numbered line

    def part(self, start: int, end: int | None = None) -> "Sentence":
        text, bare = self.text[start:end], self.bare[start:end]
        return Sentence(text, bare, self.start + start, self.line, self.item)


def fold(text: str) -> str:
    """Lower case with straight apostrophes, at the same length."""
    return text.replace("İ", "i").lower().replace("’", "'")


def bare(text: str) -> str:
    """Folded text in which whatever is quoted is blanked, so that it can be no cue."""
    return fold(_QUOTED.sub(lambda found: "_" * len(found[0]), text))


def without_emphasis(sentence: Sentence) -> Sentence:
    """Without the marks of "**never**". The result no longer locates anything in the turn."""
    text, words = sentence.text, sentence.bare
    for found in reversed(list(_EMPHASIS.finditer(words))):
        for start, end in (found.span(2), found.span(1)):
            text, words = text[:start] + text[end:], words[:start] + words[end:]
    return msgspec.structs.replace(sentence, text=text, bare=words)


def sentences(text: str) -> list[Sentence]:
    found = []
    for number, offset, line, masked in _typed_lines(text):
        bullet = _BULLET.match(line)
        start = bullet.end() if bullet else 0
        whole = Sentence(line, masked, offset, number, bool(bullet))
        for end in [*(mark.end() for mark in _END.finditer(masked, start)), len(line)]:
            piece = line[start:end].lstrip()
            if 1 < len(piece) <= LONGEST_SENTENCE:
                found.append(whole.part(end - len(piece), end))
            start = end
    return found


def _typed_lines(text: str) -> Iterator[tuple[int, int, str, str]]:
    if len(text) > LONGEST_TURN:
        text = _ends(text)
    document = _DOCUMENT.search(text)
    masked = bare(_without_code(text))
    end = document.start() if document and not _is_note(text) else len(text)
    offset, closing, announced, in_log = 0, "", False, False
    for number, raw in enumerate(text[:end].split("\n")):
        line = raw.strip()
        start = offset + len(raw) - len(raw.lstrip())
        offset += len(raw) + 1
        plain = masked[start : start + len(line)]
        if not line:
            in_log = False
        elif closing or ((tag := _TAG.match(line)) and (closing := _closing(tag[1], text))):
            closing, announced = "" if closing in line else closing, False
        elif in_log or not plain.strip(" _") or _is_machine(raw, line):
            # A log, a fence or a quotation shows where it ends. Pasted prose does not.
            in_log, announced = in_log or (announced and bool(plain.strip(" _"))), False
        elif announced:
            return
        elif quoting := _QUOTES_ON.search(plain):
            yield number, start, line[: quoting.end() - 1], plain[: quoting.end() - 1]
        else:
            yield number, start, line, plain
            announced = bool(_INTRODUCES_PASTE.search(plain[-120:])) and not _OWN_LIST.search(plain)


def _closing(tag: str, text: str) -> str:
    return f"</{tag}>" if f"</{tag}>" in text else ""


def _is_note(text: str) -> bool:
    """A single line after "#" is how some tools take a note, rather than a heading."""
    return text.startswith("# ") and "\n" not in text.strip()


def _is_machine(raw: str, line: str) -> bool:
    if raw.startswith(("    ", "\t")) and not _BULLET.match(line):
        return True
    if line.startswith("# "):
        return False
    return bool(_MACHINE_LINE.match(line)) or line.endswith(("{", "}", ");", "*/"))


def _without_code(text: str) -> str:
    """Blank fenced code, keeping every offset."""
    parts = _FENCE.split(text)
    return "   ".join(" " * len(part) if index % 2 else part for index, part in enumerate(parts))


def _ends(text: str) -> str:
    """Blank all but a short first paragraph, and a short last one that is outside any fence."""
    first = text[: LONGEST_SENTENCE * 2].partition("\n")
    head = first[0] if first[1] else ""
    last = text.rstrip()[-LONGEST_SENTENCE * 2 :].rpartition("\n\n")
    closed = len(_FENCE.findall(text)) % 2 == 0 and not _FENCE.search(last[2] + head)
    tail = last[2] if last[1] and closed and not _DOCUMENT.search(text) else ""
    return head + "\n" + " " * max(0, len(text.rstrip()) - len(head) - len(tail) - 2) + "\n" + tail
