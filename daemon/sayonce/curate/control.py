"""What the user can do to memories, by a command or by editing one of our files."""

from msgspec import structs

from sayonce.context import Context
from sayonce.curate import saves
from sayonce.curate.keys import key_of
from sayonce.curate.language.wording import kind_of
from sayonce.curate.learning import FROM_FILES, Claim, learn
from sayonce.ingest.redact import redact
from sayonce.store import memories
from sayonce.store.memories import Evidence, Memory, State
from sayonce_config.errors import SayonceError

MAX_TEXT = 4000  # characters


def checked_text(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise SayonceError(
            f"The text has {len(text):,} characters, and a memory holds at most {MAX_TEXT:,}.",
            "Save one statement at a time.",
        )
    text = redact(text).replace("\r\n", "\n").replace("\r", "\n").strip()
    if not text:
        raise SayonceError("The text is empty.", "Give the statement to remember.")
    return text


def remember(
    context: Context, text: str, project: int | None, globs: tuple[str, ...] = ()
) -> Memory:
    text, now = checked_text(text), context.clock()
    by_assistant = saves.assistant_ran_remember(context, text, now)
    if by_assistant and project:
        return saves.save(context, project, text, text)
    claim = Claim(
        text=text,
        project=project,
        globs=globs,
        origin="assistant" if by_assistant else "user",
        sure=not by_assistant,
        evidence=Evidence(text, saves.COMMAND, "", now),
        how="saved by an assistant" if by_assistant else "remembered",
    )
    return learn(context, claim)


def set_state(context: Context, memory: Memory, state: State, change: str) -> Memory:
    changed = structs.replace(memory, state=state)
    return memories.save(context.ledger, changed, None, change, context.clock())


def edit(context: Context, memory: Memory, text: str, change: str = "edited") -> Memory:
    text, now = checked_text(text), context.clock()
    key = key_of(text)
    twin = memories.with_wording(context.ledger, memory.project, memory.globs, key)
    with context.ledger.transaction():
        if twin and twin.id != memory.id:  # it now says what another memory says
            merged = structs.replace(memory, state="superseded", replaced_by=twin.id)
            memories.save(context.ledger, merged, None, change, now)
            memory = structs.replace(twin, state="active", replaced_by=None)
        edited = structs.replace(
            memory,
            text=text,
            gist=key,
            kind=kind_of(text),
            score=1.0,
            confirmed=now,
            # The new words are the user's own, whatever becomes of the file they came from.
            origin="user" if memory.origin in FROM_FILES else memory.origin,
        )
        return memories.save(context.ledger, edited, key, change, now)
