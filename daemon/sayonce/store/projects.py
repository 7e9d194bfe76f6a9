"""Projects and their checkouts in the ledger."""

import sqlite3
from pathlib import Path
from typing import Literal

from msgspec import Struct

from sayonce.store.ledger import Ledger

ProjectState = Literal["active", "paused", "removed"]


class Project(Struct, frozen=True):
    id: int
    root: Path
    state: ProjectState
    added: bool
    shared: bool


class Checkout(Struct, frozen=True):
    """A project's main folder, or one of its worktrees."""

    path: Path
    project: Project
    last_active: float


_CHECKOUTS = "SELECT * FROM checkouts JOIN projects ON projects.id = project"


def _project(row: sqlite3.Row) -> Project:
    return Project(
        row["id"], Path(row["root"]), row["state"], bool(row["added"]), bool(row["shared"])
    )


def _checkout(row: sqlite3.Row) -> Checkout:
    return Checkout(Path(row["path"]), _project(row), row["last_active"])


def projects(ledger: Ledger) -> list[Project]:
    return [_project(row) for row in ledger.rows("SELECT * FROM projects ORDER BY root")]


def project_at(ledger: Ledger, root: Path) -> Project | None:
    row = ledger.row("SELECT * FROM projects WHERE root = ?", str(root))
    return _project(row) if row else None


def project_by_id(ledger: Ledger, project: int | None) -> Project | None:
    row = ledger.row("SELECT * FROM projects WHERE id = ?", project)
    return _project(row) if row else None


def roots(ledger: Ledger) -> dict[int | None, str]:
    return ledger.mapping("SELECT id, root FROM projects")


def checkouts(ledger: Ledger) -> list[Checkout]:
    """The most recently used first."""
    return [_checkout(row) for row in ledger.rows(f"{_CHECKOUTS} ORDER BY last_active DESC, path")]


def checkout_at(ledger: Ledger, path: Path) -> Checkout | None:
    row = ledger.row(f"{_CHECKOUTS} WHERE path = ?", str(path))
    return _checkout(row) if row else None


def register(ledger: Ledger, root: Path, path: Path, active: float = 0) -> Checkout:
    """Make sure that the project and the checkout are known, and note when it was used."""
    known = checkout_at(ledger, path)
    if known and known.project.root == root and active <= known.last_active:
        return known
    with ledger.transaction():
        if not project_at(ledger, root):
            ledger.execute("INSERT INTO projects (root) VALUES (?)", str(root))
        project = project_at(ledger, root)
        assert project
        ledger.execute(
            "INSERT INTO checkouts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET"
            " project = excluded.project, last_active = max(last_active, excluded.last_active)",
            str(path),
            project.id,
            active,
        )
        # A project in daily use is published already; a new or long-idle one is not.
        if not known or known.project != project or active - known.last_active > 3600:
            mark_unpublished(ledger, project.id)
    return Checkout(path, project, max(active, known.last_active if known else 0))


def update(ledger: Ledger, project: Project) -> None:
    with ledger.transaction():
        ledger.execute(
            "UPDATE projects SET state = ?, added = ?, shared = ? WHERE id = ?",
            project.state,
            project.added,
            project.shared,
            project.id,
        )
        mark_unpublished(ledger, project.id)


def mark_unpublished(ledger: Ledger, project: int | None) -> None:
    """Have the project's files brought up to date; with None, everyone's."""
    ledger.execute("INSERT OR IGNORE INTO unpublished VALUES (?)", project or 0)
