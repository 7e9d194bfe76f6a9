"""The gate: whatever was read passes through here, and is redacted, before it is stored."""

import logging
from functools import lru_cache

from msgspec import structs

from sayonce.erasing import sweeping
from sayonce.ingest.redact import VERSION, redact
from sayonce.store import purged
from sayonce.store.indexer import Indexer
from sayonce.store.ledger import Ledger
from sayonce.store.rewriting import rewrite_texts
from sayonce_adapters.records import Session, Turn

MAX_TURN = 200_000  # characters

log = logging.getLogger(__name__)


def redact_document(ledger: Ledger, text: str) -> str:
    """Without secrets, and without what was purged: no mark is left that could pass for a rule."""
    return purged.eraser(ledger).erase(redact(text), "")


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
    text = (_redact_name if turn.paths else redact)(turn.text[: MAX_TURN + 20_000])
    if len(turn.text) > MAX_TURN:
        text = text[:MAX_TURN] + "\n[cut]"
    paths = tuple([_redact_name(path).replace("\n", " ") for path in turn.paths])
    return structs.replace(
        turn, key=_valid(turn.key), identity=_valid(turn.identity), text=text, paths=paths
    )


def _redact_name(name: str) -> str:
    return _redact_short(name) if len(name) < 300 else redact(name)


# A history names the same files again and again.
_redact_short = lru_cache(8192)(redact)


def _valid(name: str) -> str:
    return name if name.isascii() else name.encode(errors="replace").decode()


def redact_stored(ledger: Ledger, indexer: Indexer) -> None:
    """At a start: finish a purge that was cut short, and apply patterns that have changed."""
    sweeping.sweep_if_due(ledger, indexer)
    if ledger.get("redaction") == VERSION:
        return
    with ledger.transaction():
        if rewrite_texts(ledger, redact):
            ledger.set("scrub", "due")  # outlives a crash between here and the scrubbing
    # A backup may hold a secret in a text that the ledger has replaced since.
    sweeping.clean_backups(ledger, lambda backup: rewrite_texts(backup, redact))
    if ledger.get("scrub"):
        log.info("The patterns for secrets have changed: rebuilding the index without them.")
        indexer.discard()
        sweeping.delete_damaged(ledger)
        ledger.scrub()
        ledger.set("scrub", "")
    ledger.set("redaction", VERSION)
