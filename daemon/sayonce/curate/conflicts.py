"""What stands against a memory at present."""

from sayonce.context import Context
from sayonce.store import links, memories, statements
from sayonce.store.links import Link
from sayonce.store.memories import LIVE, Memory


def _in_force(context: Context, memory: Memory) -> bool:
    """A retired rule that a person's file still states is still loaded by some tool."""
    if memory.state == "superseded":
        return any(each.checkout or each.origin == "file" for each in _stated(context, memory))
    return memory.state in LIVE


def _stated(context: Context, memory: Memory) -> list[statements.Statement]:
    return statements.of_memory(context.ledger, memory.id)


def conflicts_of(context: Context, memory: Memory) -> list[tuple[Link, Memory]]:
    """Each link, with the memory at its other end."""
    ledger = context.ledger
    found = [
        (link, memories.named(ledger, link.opposite(memory.id)))
        for link in links.of_memory(ledger, memory.id)
        if link.relation in ("reverses", "doubtful")
    ]
    if not found or not (memory.state == "candidate" or _in_force(context, memory)):
        return []
    return [(link, other) for link, other in found if _in_force(context, other)]
