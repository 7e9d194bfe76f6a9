"""The gate: whatever was read passes through here, and is redacted, before it is stored."""

import logging

from msgspec import structs

from sayonce.curate.keys import key_of
from sayonce.ingest.redact import VERSION, redact
from sayonce.store import memories, passages, projects, sessions
from sayonce.store.indexer import Indexer
from sayonce.store.ledger import Ledger
from sayonce_adapters.records import Session, Turn

MAX_TURN = 200_000  # characters

log = logging.getLogger(__name__)


def redact_session(session: Session) -> Session:
    return structs.replace(
        session,
        id=_valid(session.id),
        folder=_valid(session.folder),
        branch=redact(session.branch),
        title=redact(session.title)[:200],
        turns=[_redact_turn(turn) for turn in session.turns if turn.text.strip() or turn.action],
    )


def _redact_turn(turn: Turn) -> Turn:
    # Cut after redacting, or half a secret could be left that no pattern knows.
    text = redact(turn.text[: MAX_TURN + 20_000])
    if len(turn.text) > MAX_TURN:
        text = text[:MAX_TURN] + "\n[cut]"
    paths = tuple(redact(path).replace("\n", " ") for path in turn.paths)
    return structs.replace(
        turn, key=_valid(turn.key), identity=_valid(turn.identity), text=text, paths=paths
    )


def _valid(name: str) -> str:
    return name if name.isascii() else name.encode(errors="replace").decode()


def redact_stored(ledger: Ledger, indexer: Indexer) -> None:
    """Once the patterns have changed, apply them to all that is stored."""
    if ledger.get("redaction") == VERSION:
        return
    ledger.connection.create_function("redact", 1, redact, deterministic=True)
    with ledger.transaction():
        changed: dict[str, set[int]] = {table: set() for table, _ in ledger.text_columns()}
        for table, column in ledger.text_columns():
            changed[table].update(
                ledger.column(
                    f"UPDATE {table} SET {column} = redact({column})"
                    f" WHERE {column} != redact({column}) RETURNING rowid"
                )
            )
        _cut_passages_again(ledger, changed)
        if any(changed.values()):
            ledger.set("scrub", "due")  # outlives a crash between here and the scrubbing
            projects.mark_unpublished(ledger, None)
    if ledger.get("scrub"):
        log.info("The patterns for secrets have changed: rebuilding the index without them.")
        indexer.discard()
        ledger.scrub()
        ledger.set("scrub", "")
    ledger.set("redaction", VERSION)


def _cut_passages_again(ledger: Ledger, changed: dict[str, set[int]]) -> None:
    for rowid in changed["turns"]:
        for row in ledger.rows("SELECT * FROM turns WHERE id = ? AND NOT copy", rowid):
            passages.drop(ledger, "turn", rowid)
            sessions.add_passages(ledger, rowid, sessions.turn_from(row), row["time"])
    for rowid in changed["documents"]:
        for text, time in ledger.rows("SELECT text, time FROM documents WHERE id = ?", rowid):
            passages.drop(ledger, "document", rowid)
            passages.add(ledger, "document", rowid, text, time)
    for rowid in changed["memories"]:
        for row in ledger.rows("SELECT * FROM memories WHERE rowid = ?", rowid):
            memory = memories.memory_from(row)
            memories.add_wording(ledger, memory, key_of(memory.text))
            passages.drop(ledger, "memory", memory.id)
            passages.add(ledger, "memory", memory.id, memory.text, memory.confirmed)
