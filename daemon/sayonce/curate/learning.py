"""The one way in for a statement: it becomes a memory, or adds to the one it repeats."""

from msgspec import Struct, structs

from sayonce.context import Context
from sayonce.curate.keys import key_of
from sayonce.curate.language.statement import Kind
from sayonce.curate.language.wording import kind_of
from sayonce.store import memories
from sayonce.store.memories import Evidence, Memory, Origin

# The strongest first. A memory keeps the strongest origin that vouches for it.
ORIGINS: tuple[Origin, ...] = ("user", "typed", "file", "team", "notes", "assistant")
# A memory of these origins lasts only while some file says it.
FROM_FILES: tuple[Origin, ...] = ("file", "team", "notes")


class Claim(Struct, frozen=True, kw_only=True):
    text: str
    project: int | None
    globs: tuple[str, ...] = ()
    origin: Origin
    evidence: Evidence
    how: str  # for the history, such as "typed in Cursor"
    sure: bool = True  # may be published unasked
    gist: str = ""
    kind: Kind | None = None
    score: float = 1.0
    expires: float | None = None


def learn(context: Context, claim: Claim) -> Memory:
    ledger, key = context.ledger, key_of(claim.text)
    with ledger.transaction():
        known = memories.with_wording(ledger, claim.project, claim.globs, key)
        if known:
            memories.add_evidence(ledger, known.id, claim.evidence)
            return _confirm(context, known, claim)
        memory = Memory(
            project=claim.project,
            globs=claim.globs,
            text=claim.text,
            gist=claim.gist or key,
            kind=claim.kind or kind_of(claim.text),
            state="active" if claim.sure else "candidate",
            origin=claim.origin,
            score=claim.score,
            created=claim.evidence.time,
            confirmed=claim.evidence.time,
            expires=claim.expires,
        )
        memory = memories.save(ledger, memory, key, claim.how, context.clock())
        memories.add_evidence(ledger, memory.id, claim.evidence)
        return memory


def _confirm(context: Context, known: Memory, claim: Claim) -> Memory:
    memory = known
    if claim.sure and known.state != "active" and _revives(known, claim):
        memory = structs.replace(
            known, state="active", origin=claim.origin, replaced_by=None, expires=claim.expires
        )
    elif claim.sure and ORIGINS.index(claim.origin) < ORIGINS.index(known.origin):
        memory = structs.replace(known, origin=claim.origin, score=max(known.score, claim.score))
    if claim.origin == "user" and key_of(known.text) != key_of(claim.text):
        memory = structs.replace(memory, text=claim.text, gist=key_of(claim.text))
    # Saving a file confirms none of its lines, and an assistant cannot confirm for the user.
    if claim.origin in ("user", "typed"):
        memory = structs.replace(memory, confirmed=max(known.confirmed, claim.evidence.time))
    changed = (memory.state, memory.text) != (known.state, known.text)
    return memories.save(
        context.ledger, memory, None, claim.how if changed else "", context.clock()
    )


def _revives(known: Memory, claim: Claim) -> bool:
    """The user's word always does. Nothing else brings back what the user rejected."""
    if claim.origin == "user":
        return True
    if known.state == "candidate":
        return claim.origin != "notes"
    left_its_file = known.state == "superseded" and known.replaced_by is None
    if claim.origin == "team":  # our own copy in a block must not outlive the original
        return left_its_file and known.origin == "team"
    if claim.origin in FROM_FILES:
        return left_its_file
    return known.state != "rejected" and claim.evidence.time > known.confirmed
