"""A candidate becomes active once the user has said it in two sessions."""

import re
from itertools import combinations, pairwise
from typing import NamedTuple

from msgspec import structs

from sayonce.context import Context
from sayonce.curate.language.routine import may_be_promoted
from sayonce.store import links, memories
from sayonce.store.memories import LIVE, SPOKEN, Memory

# Two turns that share this much besides the statement are one request, sent again.
_SHARED_WORDS, _SHARED_PART = 4, 0.6
_LATEST = 30


class _Saying(NamedTuple):
    session: str
    rest: frozenset[str]  # the other words of its turn
    mirror: bool


def promote(context: Context, memory: Memory, change: str) -> Memory:
    origin = memory.origin if memory.origin in SPOKEN else "typed"
    active = structs.replace(memory, state="active", origin=origin)
    return memories.save(context.ledger, active, None, change, context.clock())


def is_repeated(context: Context, memory: Memory) -> bool:
    if not may_be_promoted(memory.text):
        return False
    sayings = _sayings(context, memory, _since(context, memory))
    return any(_independent(*pair) for pair in combinations(sayings, 2))


def _since(context: Context, memory: Memory) -> float:
    """What was said before it left the slice, or before a rule against it, does not count."""
    ledger = context.ledger
    history = memories.history_of(ledger, memory.id)
    left = [
        after.time
        for before, after in pairwise(history)
        if (before.state, after.state) == ("active", "candidate")
    ]
    rivals = [
        memories.named(ledger, link.opposite(memory.id))
        for link in links.of_memory(ledger, memory.id)
        if link.relation == "reverses"
    ]
    said = [each.confirmed for each in rivals if each.state in LIVE and each.origin in SPOKEN]
    return max([0, *left, *said])


def _sayings(context: Context, memory: Memory, since: float) -> list[_Saying]:
    rows = context.ledger.rows(
        "SELECT e.session, e.quote, t.text, s.mirror FROM evidence e"
        " JOIN turns t ON t.id = e.turn JOIN sessions s ON s.id = t.session"
        " WHERE memory = ? AND e.time > ? AND NOT (t.scripted OR t.borrowed OR t.copy)"
        " ORDER BY e.time DESC LIMIT ?",
        *(memory.id, since, _LATEST),
    )
    return [
        _Saying(session, frozenset(re.findall(r"\w+", text.replace(quote, "").lower())), mirror)
        for session, quote, text, mirror in rows
    ]


def _independent(one: _Saying, other: _Saying) -> bool:
    shared = len(one.rest & other.rest)
    resent = shared >= max(_SHARED_WORDS, _SHARED_PART * min(len(one.rest), len(other.rest)))
    mirrored = one.mirror != other.mirror and one.rest == other.rest
    return one.session != other.session and not resent and not mirrored
