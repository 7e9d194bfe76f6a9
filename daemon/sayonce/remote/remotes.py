"""The remotes in the ledger, and what waits to be sent to each."""

import contextlib
import getpass
import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from sayonce.context import Context
from sayonce.git import Repository
from sayonce.remote import names
from sayonce.store.ledger import Ledger
from sayonce_config.errors import NotFoundError, SayonceError, describe

# Tells a remote from the empty folder that an unmounted disk leaves behind.
MARKER = "sayonce-remote.txt"

_BUCKET = re.compile(r"s3://[\w.-]+(?:/[^?#\s]*)?")
_NO_KEYS = "Keys belong in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or in ~/.aws."


class Remote(Struct, frozen=True, kw_only=True):
    id: int = 0
    uri: str
    endpoint: str = ""
    region: str = ""
    team: bool = False
    author: str = ""
    conversations: bool = False

    @property
    def folder(self) -> Path | None:
        return None if self.uri.startswith("s3://") else Path(self.uri)


def remotes(ledger: Ledger) -> list[Remote]:
    rows = ledger.rows(f"SELECT {', '.join(Remote.__struct_fields__)} FROM remotes ORDER BY id")
    return [Remote(**row) for row in rows]


def checked_uri(uri: str) -> str:
    """Its one spelling. No error repeats it, since it may hold a key."""
    scheme, is_url, rest = uri.partition("://")
    if is_url and scheme.lower() == "s3":
        if not _BUCKET.fullmatch(f"s3://{rest}"):
            raise SayonceError("The address must look like s3://bucket/folder.", _NO_KEYS)
        return f"s3://{rest}".rstrip("/")
    path = unquote(rest) if is_url and scheme.lower() == "file" else uri
    if not os.path.isabs(path) or "\0" in path:
        raise SayonceError(
            "A remote is an s3:// address or a folder.",
            "For a compatible store, give s3://bucket/folder and --endpoint URL.",
        )
    return os.path.normpath(path)


def checked_endpoint(endpoint: str) -> str:
    try:
        parts = urlsplit(endpoint)
        plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        plain = False
    if endpoint and (not plain or re.search(r"[@?#\s]", endpoint)):
        raise SayonceError("The endpoint must look like https://host:port.", _NO_KEYS)
    return endpoint.rstrip("/")


def prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MARKER).exists():
            (folder / MARKER).write_text("A sayonce remote: one LanceDB table for each machine.\n")
    except OSError as error:
        raise SayonceError(
            f"{folder} cannot hold a remote: {describe(error)}.", "Give a folder you can write to."
        ) from None


def default_author(context: Context, folders: Iterable[str]) -> str:
    settings = names.user_settings(context)
    for repository in filter(None, (Repository.around(Path(each)) for each in folders)):
        with contextlib.suppress(OSError):
            settings |= names.git_settings(repository.common_folder / "config")
    return settings.get(("user", "", "name")) or getpass.getuser()


def add(ledger: Ledger, remote: Remote, projects: Iterable[int] = ()) -> None:
    """Adding it again changes its options, and names more projects."""
    if any(each.uri == remote.uri and each.team != remote.team for each in remotes(ledger)):
        raise SayonceError(
            f"{remote.uri} is {'your own' if remote.team else 'a team'} remote already.",
            "Your machines and your team need a place each.",
        )
    with ledger.transaction():
        [number] = ledger.column(
            """INSERT INTO remotes (uri, endpoint, region, team, author, conversations)
            VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            endpoint = iif(excluded.endpoint = '', endpoint, excluded.endpoint),
            region = iif(excluded.region = '', region, excluded.region),
            author = excluded.author, conversations = excluded.conversations RETURNING id""",
            *(remote.uri, remote.endpoint, remote.region),
            *(remote.team, remote.author, remote.conversations),
        )
        ledger.execute_many(
            "INSERT OR IGNORE INTO team_projects VALUES (?, ?)", [(number, p) for p in projects]
        )
        queue_all(ledger, number)


def remove(ledger: Ledger, uri: str) -> None:
    if not ledger.execute("DELETE FROM remotes WHERE uri = ?", uri).rowcount:
        raise NotFoundError(f"There is no remote {uri}.", "`sayonce remote list` shows them.")


def queue(ledger: Ledger, remote: int, kind: str, keys: Iterable[object]) -> None:
    rows = [(remote, kind, key) for key in keys]
    ledger.execute_many("INSERT INTO outbox VALUES (NULL, ?, ?, ?)", rows)


def queue_all(ledger: Ledger, remote: int) -> None:
    """Have everything sent, also what was purged or taken back while the remote was not set."""
    with ledger.transaction():
        queue(ledger, remote, "all turns", [""])
        told = "SELECT memory FROM announced UNION SELECT id FROM purged_memories"
        queue(ledger, remote, "memory", ledger.column(told))
        queue(ledger, remote, "purged session", ledger.column("SELECT * FROM purged_sessions"))
        _queue_project(ledger, remote, None)
        ledger.execute("UPDATE remotes SET purges = purges + 1 WHERE id = ?", remote)


def _queue_project(ledger: Ledger, remote: int, project: int | None) -> None:
    """With None, every project."""
    within = "WHERE r.id = ?1 AND (?2 IS NULL OR project = ?2)"
    for source in (
        f"'memory', m.id FROM remotes r, memories m {within}"
        " AND (NOT team OR m.id IN (SELECT memory FROM promoted))",
        f"'turn', t.id FROM remotes r, turns t JOIN sessions s ON s.id = session {within}"
        " AND conversations ORDER BY t.id",
    ):
        ledger.execute(f"INSERT INTO outbox SELECT NULL, r.id, {source}", remote, project)
    # Any number below 1 stands for none. A new one shows a push under way that it is behind.
    ledger.execute("UPDATE remotes SET plans = min(plans, 0) - 1 WHERE id = ?", remote)


def rename_projects(context: Context, current: dict[int, str]) -> None:
    """A project that has gained a name, or a new one, is sent afresh."""
    ledger, before = context.ledger, names.stored(context)
    with ledger.transaction():
        ledger.execute("DELETE FROM project_names")
        ledger.execute_many("INSERT INTO project_names VALUES (?, ?)", current.items())
        for project, _ in current.items() - before.items():
            for remote in remotes(ledger):
                _queue_project(ledger, remote.id, project)


def travelling(context: Context, remote: Remote) -> dict[int, str]:
    """The names of the projects that this remote carries."""
    named = context.ledger.column("SELECT project FROM team_projects WHERE remote = ?", remote.id)
    return {p: name for p, name in names.stored(context).items() if not remote.team or p in named}
