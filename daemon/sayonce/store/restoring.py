"""Put a backup in the ledger's place. The caller holds the lock, and nobody has it open."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sayonce.erasing import sweeping
from sayonce.store import backups, projects, purged
from sayonce.store.indexer import Indexer
from sayonce.store.ledger import DamagedError, Ledger
from sayonce_config.errors import SayonceError
from sayonce_config.paths import Paths


def restore(paths: Paths, source: Path | None, now: float) -> Path | None:
    """With no source, start afresh. Gives the place where the replaced ledger is kept."""
    incoming = paths.ledger.with_name("restoring.sqlite")
    backups.delete(incoming)
    try:
        with closing(_opened_copy(source, incoming)) as ledger:
            kept = _retire(paths, ledger, now)
            Indexer(ledger, paths.index).discard()
            if any(ledger.value(f"SELECT 1 FROM {table}") for table in purged.TABLES):
                sweeping.mark_due(ledger)
        for path in backups.files_of(paths.ledger)[:-1]:  # the old log must not meet the new file
            path.unlink(missing_ok=True)
        incoming.replace(paths.ledger)
    finally:
        backups.delete(incoming)
    return kept


def _opened_copy(source: Path | None, incoming: Path) -> Ledger:
    incoming.touch(mode=0o600)
    if source is None:
        return Ledger(incoming, copy=True)
    shutil.copyfile(source, incoming)
    try:
        with closing(sqlite3.connect(incoming)) as connection:
            connection.execute("SELECT count(*) FROM memories, wordings, meta WHERE 0")
            sound = connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
    except sqlite3.DatabaseError:
        sound = False
    if not sound:
        raise SayonceError(
            f"{source} is damaged, or is no backup of a ledger. Nothing was changed.",
            "`sayonce backup list` shows the others.",
        )
    return Ledger(incoming, copy=True)


def _retire(paths: Paths, successor: Ledger, now: float) -> Path | None:
    """Keep the present ledger, and hand on from it what a restore must not undo."""
    if not (paths.ledger.exists() and paths.ledger.stat().st_size):
        return None
    try:
        with closing(Ledger(paths.ledger, copy=True)) as present:
            with suppress(DamagedError):
                _hand_on(present, successor)
            present.check()
            return backups.create(present, "restore", now).path
    except SayonceError:  # damaged, or written by a newer version
        return backups.set_aside(paths.ledger, now)


def _hand_on(present: Ledger, successor: Ledger) -> None:
    """What was purged, what is not to be read, and the projects that hold files of ours."""
    purged.copy(present, successor)
    successor.insert_rows("withheld_turns", present.rows("SELECT * FROM withheld_turns"))
    with successor.transaction():
        for checkout in projects.checkouts(present):
            old = checkout.project
            new = projects.register(
                successor, old.root, checkout.path, checkout.last_active
            ).project
            successor.execute(
                "UPDATE projects SET state = ?, added = ?, shared = ? WHERE id = ?",
                *(old.state, old.added, old.shared, new.id),
            )
            successor.execute("DELETE FROM pauses WHERE project = ?", new.id)
            sql = "SELECT ?, since, until FROM pauses WHERE project = ?"
            successor.insert_rows("pauses", present.rows(sql, new.id, old.id))
