"""Statements that say in so many words that they are meant to last. These are published unasked."""

import re

from sayonce.curate.language import cues
from sayonce.curate.language.expiry import expiry_of
from sayonce.curate.language.prose import Sentence, fold, sentences
from sayonce.curate.language.statement import Exchange, Statement
from sayonce.curate.language.wording import (
    REMEMBER,
    qualifiers,
    statement_of,
    without_lead,
    without_next_task,
)

_HINTS = (
    "always",
    "never",
    "ever",
    "now on",
    "forward",
    "remember",
    "in mind",
    "time",
    "until",
    "rule",
)
_ORDER = re.compile(rf"(?:always|never(?: ever)?|don'?t ever|do not ever) {cues.VERB}\b")
_HABIT = re.compile(rf"(?:whenever|(?:every|each|any) ?time) you [^,]{{1,120}}, {cues.VERB}\b")
_UNTIL = re.compile(rf"(?:until [^,]{{1,40}}, )?(?:{cues.BAN} )?{cues.VERB}\b")


def marked_statements(text: str, exchange: Exchange) -> list[Statement]:
    """The sure statements of a typed turn, in order."""
    folded = fold(text)
    if not any(hint in folded for hint in _HINTS):
        return []
    typed = sentences(text)
    found = []
    for index, sentence in enumerate(typed):
        clause = without_next_task(sentence)
        if _is_marked(clause, exchange):
            parts = [clause, *qualifiers(typed[index + 1 :])]
            found.append(statement_of(parts, text, exchange, sure=True, score=1.0))
    return [one for one in found if one.sure and "[REDACTED" not in one.quote]


def _is_marked(clause: Sentence, exchange: Exchange) -> bool:
    if cues.is_question(clause.bare) or cues.ONE_OFF.search(clause.bare):
        return False
    if cues.TIME_MARKER.search(clause.bare):
        return True
    words = without_lead(clause).bare
    return not exchange.scripted and bool(
        REMEMBER.match(clause.bare, cues.past_filler(clause.bare))
        or _ORDER.match(words)
        or _HABIT.match(words)
        or (_UNTIL.match(words) and expiry_of(words, exchange.time))
    )
