"""What is said while a project is paused or excluded stays unread, then and later."""

import hashlib
import math
from pathlib import Path

from msgspec import structs

from sayonce.context import Context
from sayonce.store.ledger import Ledger
from sayonce_adapters.records import Session, Turn

Pause = tuple[float, float | None]


def of_project(ledger: Ledger, project: int | None) -> list[Pause]:
    rows = ledger.rows("SELECT since, until FROM pauses WHERE project = ?", project)
    return [(since, until) for since, until in rows]


def cover(pauses: list[Pause], time: float) -> bool:
    # A time in whole seconds may stand for a moment just after the pause ended.
    rounded = math.floor if time % 1 == 0 else float
    return any(since <= time and (not until or time < rounded(until)) for since, until in pauses)


def withhold_turns(ledger: Ledger, tool: str, session: Session) -> None:
    rows = [(_digest(tool, session, turn),) for turn in session.turns]
    ledger.execute_many("INSERT OR IGNORE INTO withheld_turns VALUES (?)", rows)


def withhold_file(ledger: Ledger, path: Path, folder: str, project: int | None) -> None:
    """It is read from its start once the project is resumed, or no longer excluded."""
    sql = "INSERT OR IGNORE INTO withheld_files VALUES (?, ?, ?)"
    ledger.execute(sql, str(path), folder.encode(errors="replace").decode(), project)


def release_files(context: Context) -> None:
    """Before a scan: have it read the notes of folders that are no longer excluded."""
    ledger = context.ledger
    for path, folder in ledger.rows(
        "SELECT path, folder FROM withheld_files WHERE project IS NULL"
    ):
        if not context.excluded(Path(folder)):
            ledger.execute("DELETE FROM withheld_files WHERE path = ?", path)


def without_paused(
    ledger: Ledger, tool: str, session: Session, pauses: list[Pause], modified: float
) -> Session:
    """Leave out the turns of these pauses. One without a time is dated by its file."""
    if not pauses:
        return session
    paused = [turn for turn in session.turns if cover(pauses, turn.time or modified)]
    # The file's time moves on, so the verdict has to be kept.
    withhold_turns(ledger, tool, structs.replace(session, turns=paused))
    return _without(session, paused)


def without_withheld(ledger: Ledger, tool: str, session: Session) -> Session:
    if not ledger.value("SELECT 1 FROM withheld_turns"):
        return session
    sql = "SELECT 1 FROM withheld_turns WHERE digest = ?"
    seen = [turn for turn in session.turns if ledger.value(sql, _digest(tool, session, turn))]
    return _without(session, seen)


def _without(session: Session, turns: list[Turn]) -> Session:
    keys = {turn.key for turn in turns}
    kept = [turn for turn in session.turns if turn.key not in keys]
    # The tool's title may sum up what is left out.
    return structs.replace(session, turns=kept, title="") if turns else session


def _digest(tool: str, session: Session, turn: Turn) -> int:
    """With a time it is the same in a fork of the session."""
    name = f"{tool} {turn.time or session.id} {turn.key}".encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest(), signed=True)
