"""Plans and handoffs, exported row by row, so that a new column needs no change here."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from sayonce.ingest import gate
from sayonce.store import projects
from sayonce.store.ledger import Ledger, marks

Row = dict[str, Any]

# Each table, and which of its rows belong to the project `?1`. A table follows those it names.
_TABLES = {
    "plans": "project = ?1",
    "plan_versions": "plan IN (SELECT id FROM plans WHERE project = ?1)",
    "plan_sources": "0",
    "handoffs": "project = ?1",
}
_VERSION_NUMBERS = {"plans": ("base", "incoming"), "plan_versions": ("base",)}
_SESSIONS = "SELECT id, tool || ' ' || name FROM sessions"


def collect(ledger: Ledger, project: int | None) -> dict[str, list[Row]]:
    names = {"project": projects.roots(ledger), "session": ledger.mapping(_SESSIONS)}
    return {
        table: [
            {key: names[key].get(value) if key in names else value for key, value in row.items()}
            for row in map(
                dict, ledger.rows(f"SELECT * FROM {table} WHERE ?1 IS NULL OR {own}", project)
            )
        ]
        for table, own in _TABLES.items()
    }


def restore(
    ledger: Ledger, tables: dict[str, list[Row]], project_of: Callable[[str | None], int | None]
) -> int:
    """Add the rows that are missing. Gives the number of new plans and handoffs."""
    sessions = {name: session for session, name in ledger.mapping(_SESSIONS).items()}
    # Versions are numbered by their ledger, so those that come in go after all that are here.
    shift = ledger.value("SELECT seq FROM sqlite_sequence WHERE name = 'plan_versions'") or 0
    added: dict[str, set[Any]] = {table: set() for table in _TABLES}
    for table in _TABLES:
        columns = ledger.column("SELECT name FROM pragma_table_info(?)", table)
        for exported in tables.get(table, ()):
            row = {name: _clean(ledger, exported[name]) for name in columns if name in exported}
            if table == "plan_versions":
                if row.get("plan") not in added["plans"]:
                    continue
                row["id"] += shift
            row |= {n: row[n] + shift for n in _VERSION_NUMBERS.get(table, ()) if row.get(n)}
            if "project" in row:
                row["project"] = project_of(exported["project"])
                if exported["project"] and row["project"] is None:
                    continue
                _keep_inside(ledger, row)
            if row.get("session"):
                row["session"] = sessions.get(row["session"])
                if row["session"] is None:  # purged here
                    continue
            if "sequence" in row:  # it counts as changed now, so that remotes are sent it
                row["sequence"] = int(ledger.get("plan_sequence", "0")) + 1
            values = list(row.values())
            sql = f"INSERT OR IGNORE INTO {table} ({', '.join(row)}) VALUES ({marks(values)})"
            if ledger.execute(sql, *values).rowcount:
                added[table].add(row.get("id"))
                if "sequence" in row:
                    ledger.set("plan_sequence", row["sequence"])
    return len(added["plans"]) + len(added["handoffs"])


def _clean(ledger: Ledger, value: Any) -> Any:
    return gate.redact_document(ledger, value) if isinstance(value, str) else value


def _keep_inside(ledger: Ledger, row: Row) -> None:
    """An export must not choose where on this machine a plan's copy is written."""
    if not re.fullmatch(r"[\w-]{1,64}", row["id"]):
        raise ValueError("an id is not valid")
    if "checkout" not in row:
        return
    own = ledger.column("SELECT path FROM checkouts WHERE project = ? ORDER BY 1", row["project"])
    if row["checkout"] not in own:
        row["checkout"] = own[0] if own else ""
    name = PurePath(row.get("name", ""))
    if name.is_absolute() or ".." in name.parts or name.suffix != ".md" or row.get("managed"):
        row["name"] = ""  # it is given one when it is copied
        row["present"] = 0
