"""What a rule's headings add to it."""

import re
import unicodedata

from sayonce_adapters.rules.plain_text import width

_NUMBERING = re.compile(
    r"^(?:(?i:step|rule|part|phase) )?"
    r"(?:\d+(?:\.\d+)*[.):、](?!\d)|\d+(?:\.\d+)+\.? |[IVX]+\.)"
)
_EMPTY_WORDS = """
    & a about additional agent agentic agents agents.md ai and assistant assistants basic basics
    behavior behaviour best claude claude.md cline code codebase codex coding common context
    convention conventions copilot core critical cursor cursorrules custom details dev developer
    development directives do dos do's essential file for gemini gemini.md general global golden
    guidance guide guideline guidelines hard high-level how important in info information
    instruction instructions introduction key learned learnings lessons main mandatory md memory
    misc miscellaneous my non-negotiable non-negotiables note notes of other our overview patterns
    philosophy points practices preferences principles project project-specific quick reference
    reminders repo repository required requirements rule rules specific standard standards start
    summary system specified tl;dr the things this tips to user windsurf with work working your
    reglas generales regras gerais regeln allgemein allgemeine allgemeines richtlinien règles
    générales général consignes regole generali правила общие инструкции
    规则 通用规则 规范 概述 注意事项 项目概述 ルール 概要 基本ルール 注意事項 규칙 개요 일반
"""
_EMPTY = frozenset(_EMPTY_WORDS.split())
_FILLER_END = re.compile(
    r"(?i)(?<=\w) (?:rules|guidelines|instructions|best practices|conventions|standards|notes)$"
)
# A heading that gives the meaning of what is under it, and so can never be left out.
DECISIVE = re.compile(
    r"(?i)\b(?:don['’]?ts?|not|never|avoid|forbidden|prohibited|banned|anti-?patterns?|mistakes"
    r"|deprecated|bad|wrong|before|after|when|if|only|ask first|nunca|evitar|prohibido|jamais"
    r"|éviter|nicht|niemals|verboten|vermeiden|não|нельзя|запрещено|не)\b|禁止|不要|避免|금지"
)
_BOTH_WAYS = re.compile(r"(?i)\bdo['’]?s? ?(?:and|&|/|vs\.?) ?don['’]?ts?\b")
# Languages and layers, which scope rules even from a document's title.
_SCOPE = re.compile(
    r"(?i)(?<!\w)(?:python|type ?script|javascript|rust|golang|java|kotlin|swift|ruby|php|c#|c\+\+"
    r"|sql|css|html|markdown|shell|bash|react|vue|docker|terraform|git|commits?|tests?|testing"
    r"|front-?end|back-?end|database|security)(?!\w)"
)
_MAX_WIDTH = 48


def label(heading: str) -> str:
    """A heading without its numbering, emoji and markup."""
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", heading[:300]).replace("**", "")
    text = re.sub(
        r"^\W{0,3}(?:❌|🚫|⛔)\W*(?=\w)", "" if DECISIVE.search(text) else "Avoid: ", text
    )
    text = "".join(c for c in text if unicodedata.category(c) != "So" and c not in "\ufe0f\u20e3")
    text = _NUMBERING.sub("", text.strip("\u200d *_"))
    text = re.sub(r"(?i)\((?:critical|important|mandatory|required)\)|\{#[\w-]+\}", "", text)
    return " ".join(text.split()).strip(":：-–— ")


def context_of(headings: list[str], title: str = "") -> str:
    """The innermost heading that says something, and those above it that decide or scope."""
    kept: list[str] = []
    for heading in reversed(headings):
        if _is_empty(heading) or any(heading.lower() in inner.lower() for inner in kept):
            continue
        heading = _FILLER_END.sub("", heading)
        if width(heading) > _MAX_WIDTH and not DECISIVE.search(heading):
            heading = re.split(r": | [(—–-] ?", heading)[0]
        short = width(" > ".join([heading, *kept])) <= _MAX_WIDTH
        if not kept or DECISIVE.search(heading) or (short and _SCOPE.search(heading)):
            kept.insert(0, heading)
    scope = " ".join(word for word in title.split() if word.lower() not in _EMPTY)
    if DECISIVE.match(title) and not _is_empty(title):
        kept.insert(0, title)
    elif _SCOPE.fullmatch(scope) and scope.lower() not in " ".join(kept).lower():
        kept.insert(0, scope)
    return " > ".join(kept)


def _is_empty(heading: str) -> bool:
    words = (word.strip(":,()/!-–—") for word in _BOTH_WAYS.sub("", heading).lower().split())
    return all(not word or _EMPTY.issuperset(word.split("-")) or word in _EMPTY for word in words)


def says_nothing(lead_in: str) -> bool:
    """Whether a lead-in only announces its list, as "Follow these rules:" does."""
    announcing = r"(?i)\b(?:please|follow(?:ing)?|these|here|are|some|below|adhere|you|must)\b"
    return _is_empty(re.sub(announcing, "", label(lead_in)))
