"""Which memories deserve the slice most."""

from sayonce.curate.language.wording import is_mandatory
from sayonce.curate.learning import ORIGINS
from sayonce.store.memories import Memory

_LONG = 500  # characters; one such rule takes the room of several


def rank(memory: Memory, repeats: int) -> tuple[float, ...]:
    """Lower is better. Nothing in it depends on today's date, so the order is stable."""
    spoken = memory.origin in ("user", "typed")
    return (
        not memory.pinned,
        0 if spoken else ORIGINS.index(memory.origin),
        -min(repeats, 5),
        not spoken and memory.score < 1,
        len(memory.text) > _LONG or memory.text.count("\n") > 6,
        not spoken and not is_mandatory(memory.text),
        not spoken and bool(memory.globs),
        -memory.confirmed if spoken else memory.project is None,
    )
