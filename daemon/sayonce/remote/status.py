"""How each remote stands, from the ledger alone."""

from datetime import datetime

from msgspec import Struct

from sayonce.store.ledger import Ledger
from sayonce.times import moment


class RemoteState(Struct):
    uri: str
    team: bool
    conversations: bool
    author: str | None
    error: str | None
    last_sync: datetime | None
    pending: int  # changes that wait to be sent
    projects: list[str]  # those that travel
    local_projects: list[str]  # those that cannot, for lack of a git remote


def remote_states(ledger: Ledger) -> list[RemoteState]:
    states = []
    for row in ledger.rows("SELECT * FROM remotes ORDER BY id"):
        named = ledger.mapping(
            "SELECT root, name FROM projects p LEFT JOIN project_names ON project = p.id"
            " WHERE state = 'active' AND (NOT ? OR p.id IN"
            " (SELECT project FROM team_projects WHERE remote = ?)) ORDER BY root",
            *(row["team"], row["id"]),
        )
        pending = "SELECT count(DISTINCT kind || key) FROM outbox WHERE remote = ? AND key != ''"
        states.append(
            RemoteState(
                uri=row["uri"],
                team=bool(row["team"]),
                conversations=bool(row["conversations"]),
                author=row["author"] or None,
                error=row["error"] or None,
                last_sync=moment(row["exchanged"]) if row["exchanged"] else None,
                pending=ledger.value(pending, row["id"]),
                projects=[root for root, name in named.items() if name],
                local_projects=[root for root, name in named.items() if not name],
            )
        )
    return states
