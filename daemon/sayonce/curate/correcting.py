"""An assistant says that one memory replaces another. The user's typed words must bear it out."""

from sayonce.context import Context
from sayonce.curate.keys import key_of
from sayonce.curate.language.pairs import relation, topic_words
from sayonce.curate.reversals import prevail, said_at
from sayonce.store import memories
from sayonce.store.memories import Memory


def replace(context: Context, old_id: str, new_id: str, quote: str) -> None:
    old, new = (memories.named(context.ledger, name) for name in (old_id, new_id))
    if (
        old.id != new.id
        and new.state == "active"
        and old.project in (None, new.project)
        and _typed(context, new, quote)
        and said_at(context, new) > said_at(context, old)
        and _same_subject(old.text, new.text)
    ):
        with context.ledger.transaction():
            prevail(context, new, old)


def _typed(context: Context, memory: Memory, quote: str) -> bool:
    """A save that merely repeats an active memory's words comes back active, whatever its quote."""
    return any(
        each.turn is not None and key_of(quote) in (key_of(each.quote), key_of(memory.text))
        for each in memories.evidence_of(context.ledger, memory.id)
    )


def _same_subject(old: str, new: str) -> bool:
    before, after = topic_words(old), topic_words(new)
    shared = len(before & after)
    mostly = shared > 1 and 2 * shared >= min(len(before), len(after))
    return mostly or relation(old, new, None) in ("reverses", "doubtful")
