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
# Seconds. A fork or a mirror on another machine keeps the time of the turn that it copies.
_ONE_MOMENT = 1


class _Saying(NamedTuple):
    session: str
    rest: frozenset[str]  # the other words of its turn
    mirror: bool
    time: float


def promote(context: Context, memory: Memory, change: str) -> Memory:
    origin = memory.origin if memory.origin in SPOKEN else "typed"
    active = structs.replace(memory, state="active", origin=origin)
    return memories.save(context.ledger, active, None, change, context.clock())


def is_repeated(context: Context, memory: Memory) -> bool:
    if not may_be_promoted(memory.text):
        return False
    since = _since(context, memory)
    sayings = _sayings(context, memory, since)
    if any(_independent(*pair) for pair in combinations(sayings, 2)):
        return True
    # Two from elsewhere are for the machine that has their turns to judge.
    elsewhere = _times_elsewhere(context, memory, since)
    return any(abs(here.time - there) > _ONE_MOMENT for here in sayings for there in elsewhere)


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
        "SELECT e.session, e.quote, t.text, s.mirror, e.time FROM evidence e"
        " JOIN turns t ON t.id = e.turn JOIN sessions s ON s.id = t.session"
        " WHERE memory = ? AND e.time > ? AND NOT (t.scripted OR t.borrowed OR t.copy)"
        " ORDER BY e.time DESC LIMIT ?",
        *(memory.id, since, _LATEST),
    )
    return [
        _Saying(session, frozenset(re.findall(r"\w+", text.replace(quote, "").lower())), *more)
        for session, quote, text, *more in rows
    ]


def _times_elsewhere(context: Context, memory: Memory, since: float) -> list[float]:
    """When the user typed it in sessions that only another machine holds."""
    return context.ledger.column(
        "SELECT e.time FROM evidence e WHERE memory = ? AND e.time > ?"
        " AND e.turn IS NULL AND e.session != '' AND NOT e.scripted"
        " AND NOT EXISTS (SELECT 1 FROM sessions s WHERE s.tool = e.tool AND s.name = e.session)"
        " ORDER BY e.time DESC LIMIT ?",
        *(memory.id, since, _LATEST),
    )


def _independent(one: _Saying, other: _Saying) -> bool:
    shared = len(one.rest & other.rest)
    resent = shared >= max(_SHARED_WORDS, _SHARED_PART * min(len(one.rest), len(other.rest)))
    mirrored = one.mirror != other.mirror and one.rest == other.rest
    return one.session != other.session and not resent and not mirrored
