"""Plans and their versions in the ledger. Everything that arrives here has been redacted."""

from pathlib import Path
from typing import Literal

from msgspec import Struct, structs

from sayonce.curate.keys import digest_of
from sayonce.ingest.redact import redact
from sayonce.plans.progress import gist_of, progress_of, title_of
from sayonce.store import documents, purged
from sayonce.store.documents import Document
from sayonce.store.ledger import Ledger, marks
from sayonce_config.errors import NotFoundError, SayonceError

Status = Literal["open", "complete", "dropped"]
Origin = Literal["source", "assistant", "edit", "merge", "remote"]


class Plan(Struct, kw_only=True):
    """The schema explains the fields."""

    id: str
    project: int | None = None
    checkout: str = ""
    name: str = ""
    branch: str = ""
    tool: str = ""
    session: int | None = None
    source: str = ""
    title: str = ""
    text: str
    created: float
    updated: float
    managed: bool = True
    present: bool = False
    signature: str = ""
    kept: bool = False
    dropped: bool = False
    base: int | None = None
    incoming: int | None = None
    fault: str = ""
    sequence: int = 0

    @property
    def path(self) -> Path | None:
        return Path(self.checkout, self.name) if self.present else None

    @property
    def status(self) -> Status:
        if self.dropped:
            return "dropped"
        return "complete" if progress_of(self.text).complete else "open"


class Version(Struct):
    id: int
    plan: str
    origin: Origin
    time: float
    text: str
    gist: str
    base: int | None


def where(ledger: Ledger, condition: str, *values: object) -> list[Plan]:
    """The latest first."""
    rows = ledger.rows(f"SELECT * FROM plans WHERE {condition} ORDER BY updated DESC, id", *values)
    return [Plan(**row) for row in rows]


def get(ledger: Ledger, plan: str) -> Plan | None:
    return next(iter(where(ledger, "id = ?", plan)), None)


def with_gist(ledger: Ledger, text: str) -> list[Plan]:
    return where(ledger, "id IN (SELECT plan FROM plan_versions WHERE gist = ?)", gist_of(text))


def named(ledger: Ledger, name: str, project: int | None) -> Plan:
    """By id, file or title, or by part of one. With None, in any project."""
    if exact := get(ledger, name.removeprefix("plan:")):
        return exact
    wanted = name.replace("\\", "/").casefold().removeprefix("./").removesuffix(".md")
    plans = where(ledger, "?1 IS NULL OR project = ?1 OR project IS NULL", project)

    def names(plan: Plan) -> list[str]:
        files = (plan.name, Path(plan.name).name, Path(plan.checkout, plan.name).as_posix())
        return [each.casefold().removesuffix(".md") for each in (*files, Path(plan.source).name)]

    choices = (
        [plan for plan in plans if wanted in names(plan)],
        [plan for plan in plans if wanted == plan.title.casefold()],
        [plan for plan in plans if len(wanted) > 3 and plan.id.startswith(wanted)],
        [plan for plan in plans if wanted in f"{names(plan)[1]}\n{plan.title.casefold()}"],
    )
    found = next(filter(None, choices), []) if wanted.strip() else []
    if not found:
        raise NotFoundError(f"There is no plan `{name}`.", "`sayonce plans --all` lists them.")
    if len(found) > 1:
        listed = ", ".join(f"{plan.id} ({plan.name or plan.title})" for plan in found[:5])
        raise SayonceError(f"Several plans match `{name}`: {listed}.", "Give one's id.")
    return found[0]


def storable(ledger: Ledger, text: str) -> str:
    """Without secrets, and without what the user has purged."""
    eraser = purged.eraser(ledger)
    return eraser.erase(redact(text)) if eraser else redact(text)


def free_id(ledger: Ledger, *seed: object) -> str:
    name = digest_of(*seed)[:12]
    while get(ledger, name):
        name = digest_of(name)[:12]
    return name


def save(ledger: Ledger, plan: Plan) -> None:
    """Write it if it has changed, and keep it searchable."""
    before = get(ledger, plan.id)
    if before == plan:
        return
    with ledger.transaction():
        if not before or _told(before) != _told(plan):
            plan.title, plan.sequence = title_of(plan.text), next_sequence(ledger)
            index(
                ledger,
                "plan",
                plan.id,
                plan.tool,
                plan.project,
                plan.title,
                plan.text,
                plan.updated,
            )
        upsert(ledger, "plans", plan)


def _told(plan: Plan) -> tuple[object, ...]:
    """What search and other machines know of it."""
    return plan.project, plan.text, plan.branch, plan.tool, plan.dropped, plan.updated


def versions(ledger: Ledger, plan: str) -> list[Version]:
    """The oldest first."""
    rows = ledger.rows("SELECT * FROM plan_versions WHERE plan = ? ORDER BY time, id", plan)
    return [Version(*row) for row in rows]


def version(ledger: Ledger, number: int | None) -> Version | None:
    row = ledger.row("SELECT * FROM plan_versions WHERE id = ?", number)
    return Version(*row) if row else None


def add_version(
    ledger: Ledger, plan: str, origin: Origin, time: float, text: str, base: int | None = None
) -> int | None:
    return ledger.execute(
        "INSERT INTO plan_versions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        *(plan, origin, time, text, gist_of(text), base),
    ).lastrowid


def create(ledger: Ledger, plan: Plan, origin: Origin) -> Plan:
    with ledger.transaction():
        save(ledger, plan)
        plan.base = add_version(ledger, plan.id, origin, plan.updated, plan.text)
        save(ledger, plan)
    return plan


def request(ledger: Ledger, project: int | None) -> None:
    """Have the stage look at the project's plan files."""
    if project is not None:
        ledger.execute("INSERT OR IGNORE INTO plan_work VALUES ('project', ?)", project)


def next_sequence(ledger: Ledger) -> int:
    sequence = int(ledger.get("plan_sequence", "0")) + 1
    ledger.set("plan_sequence", sequence)
    return sequence


def upsert(ledger: Ledger, table: str, record: Struct) -> None:
    values = structs.asdict(record)
    updates = ", ".join(f"{name} = excluded.{name}" for name in list(values)[1:])
    ledger.execute(
        f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks(list(values))})"
        f" ON CONFLICT DO UPDATE SET {updates}",
        *values.values(),
    )


def index(
    ledger: Ledger,
    kind: Literal["plan", "handoff", "decision"],
    name: str,
    tool: str,
    project: int | None,
    title: str,
    text: str,
    time: float,
) -> None:
    """Make it searchable. `name` is an id, or the path of a decision record."""
    path = name if kind == "decision" else f"{kind}:{name}"
    known = documents.get(ledger, path)
    if not known or (known.text, known.project) != (text, project):
        document = Document(
            path=path,
            kind=kind,
            tool=tool,
            project=project,
            title=title,
            text=text,
            time=time,
            digest=digest_of(text, project),
        )
        documents.save(ledger, document)
