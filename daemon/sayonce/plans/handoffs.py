"""Handoffs in the ledger. A written one is never changed: an edit is a new one."""

from typing import Literal

from msgspec import Struct

from sayonce.context import Context
from sayonce.curate.keys import digest_of
from sayonce.plans import store
from sayonce.plans.branches import branch_of
from sayonce.plans.markdown import clip, plain, prose
from sayonce.store.ledger import Ledger
from sayonce.store.projects import Checkout
from sayonce_config.errors import NotFoundError, SayonceError

Author = Literal["session", "assistant", "person"]

# A session that goes on for longer than this after a note was written has outrun the note.
_WRAPPING_UP_SECONDS = 3600


class Handoff(Struct, kw_only=True):
    id: str
    project: int
    branch: str
    tool: str = ""
    session: int | None = None
    author: Author
    title: str
    text: str
    started: float
    time: float
    sequence: int = 0


def where(
    ledger: Ledger, condition: str, *values: object, limit: int = -1, offset: int = 0
) -> list[Handoff]:
    """The latest first."""
    rows = ledger.rows(
        f"SELECT * FROM handoffs WHERE {condition} ORDER BY time DESC, id"
        f" LIMIT {limit:d} OFFSET {offset:d}",
        *values,
    )
    return [Handoff(**row) for row in rows]


def get(ledger: Ledger, handoff: str) -> Handoff | None:
    return next(iter(where(ledger, "id = ?", handoff)), None)


def named(ledger: Ledger, name: str) -> Handoff:
    found = where(ledger, "id >= ?1 AND id < ?1 || '~'", name.removeprefix("handoff:"), limit=2)
    if len(found) != 1:
        raise NotFoundError(
            f"No single handoff has the id `{name}`.", "`sayonce handoff list` has the ids."
        )
    return found[0]


def current(ledger: Ledger, checkout: Checkout) -> Handoff | None:
    """The latest on this branch. One written during a session outranks the one drawn from it."""
    here = "project = ?1 AND (?2 = '' OR branch IN ('', ?2))"
    values = (checkout.project.id, branch_of(checkout.path))
    for latest in where(ledger, here, *values, limit=1):
        since = max(latest.started, latest.time - _WRAPPING_UP_SECONDS)
        written = where(ledger, f"{here} AND author != 'session' AND time >= ?3", *values, since)
        return next(iter(written), latest)
    return None


def save(ledger: Ledger, handoff: Handoff) -> None:
    before = get(ledger, handoff.id)
    handoff.sequence = before.sequence if before else 0
    if handoff == before:
        return
    with ledger.transaction():
        handoff.sequence = store.next_sequence(ledger)
        store.upsert(ledger, "handoffs", handoff)
        store.index(
            ledger,
            "handoff",
            handoff.id,
            handoff.tool,
            handoff.project,
            handoff.title,
            handoff.text,
            handoff.time,
        )


def write(context: Context, checkout: Checkout, text: str, author: Author) -> Handoff:
    text, now = store.storable(context.ledger, text).strip(), context.clock()
    if not text:
        raise SayonceError("The handoff is empty.", "Say what was done and what remains.")
    latest = current(context.ledger, checkout)
    if latest and latest.text == text:
        return latest
    handoff = Handoff(
        id=digest_of(checkout.path, text, now)[:12],
        project=checkout.project.id,
        branch=branch_of(checkout.path),
        author=author,
        title=next(
            (clip(plain(line.text), 80) for line in prose(text) if line.level < 2), "Handoff"
        ),
        text=text,
        started=now,
        time=now,
    )
    save(context.ledger, handoff)
    return handoff
