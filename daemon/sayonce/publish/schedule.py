"""Which sites are due for publishing. The user's level goes first, then the latest in use."""

import logging
import sqlite3
import time
from pathlib import Path

from sayonce.context import Context
from sayonce.ingest.watcher import Watch
from sayonce.publish import report
from sayonce.publish.applying import DiskFullError, GitBusyError
from sayonce.publish.interests import Interests
from sayonce.publish.publisher import publish
from sayonce.publish.report import Report
from sayonce.publish.site import is_live, is_removed
from sayonce.publish.writer import FileChange, Preview, RacedError, Writer
from sayonce.store import projects
from sayonce.store.projects import Checkout
from sayonce_config.errors import SayonceError, describe, is_disk_full

USER_LEVEL = ""
_RETRY_SECONDS = {RacedError: 0.3, GitBusyError: 3.0, DiskFullError: 5.0}

log = logging.getLogger(__name__)


class Schedule:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._due: dict[str, float] = {}  # site, to the monotonic time from which it is due
        self._interests: dict[str, Interests] = {}
        self._signatures: dict[str, str] = {}

    def sites(self) -> dict[str, Checkout | None]:
        checkouts = projects.checkouts(self._context.ledger)
        if not self._context.withdrawn:
            checkouts = [each for each in checkouts if each.project.state != "paused"]
        return {USER_LEVEL: None, **{str(each.path): each for each in checkouts}}

    def request(self, site: str) -> None:
        self._due[site] = 0

    def request_all(self) -> None:
        self._interests.clear()
        self._due = dict.fromkeys(self.sites(), 0)

    def request_changed(self) -> None:
        for site, interests in self._interests.items():
            if interests.signature() != self._signatures.get(site):
                self.request(site)

    def notice(self, path: Path) -> None:
        for site, interests in self._interests.items():
            if interests.touched_by(path):
                self.request(site)

    def watches(self, site: str) -> set[Watch]:
        return self._interests[site].watches if site in self._interests else set()

    def wait(self) -> float | None:
        """Seconds until the next site is due; None if none will be."""
        self._take_marks()
        return max(min(self._due.values()) - time.monotonic(), 0) if self._due else None

    def _take_marks(self) -> None:
        """A crash may lose what is due here, but every start and every `sync` publishes all."""
        if marked := set(self._context.ledger.column("SELECT project FROM unpublished")):
            for site, checkout in self.sites().items():
                if 0 in marked or (checkout and checkout.project.id in marked):
                    self.request(site)
            self._context.ledger.execute("DELETE FROM unpublished")

    def publish_next(self) -> list[FileChange] | None:
        """Publish one site and give what changed; None if no site is due."""
        if self.wait() != 0:
            return None
        sites, now = self.sites(), time.monotonic()
        self._due = {site: self._due[site] for site in sites if site in self._due}
        site = next((site for site, due in self._due.items() if due <= now), None)
        if site is None:
            return None
        writer = Writer(self._context.paths.originals)
        retry = self._publish(site, sites[site], writer)
        del self._due[site]
        if retry:
            self._due[site] = time.monotonic() + retry
        return list(writer.changes.values())

    def _publish(self, site: str, checkout: Checkout | None, writer: Writer) -> float | None:
        context = self._context
        self._interests.pop(site, None)
        if checkout and not checkout.path.is_dir():
            report.delete(context.ledger, site)
            return None
        root = checkout.path if checkout else None
        followed = not checkout or (
            is_live(context, checkout) and not is_removed(context, checkout)
        )
        try:
            # Taken before, so that a change made during the pass shows at the next scan.
            self._signatures[site] = Interests(context, root).signature()
            publish(context, checkout, writer)
        except (RacedError, GitBusyError, DiskFullError) as error:
            return _RETRY_SECONDS[type(error)]
        except sqlite3.Error:
            raise  # the ledger's trouble is every site's
        except Exception as error:  # one project's must not hold up the others
            if not isinstance(error, SayonceError | OSError):
                log.exception("Publishing for %s failed", site or "the user")
            why = f"No files were written for {site or 'the user'}: {describe(error)}"
            report.save(context.ledger, Report(site, errors=[why]))
            if is_disk_full(error):
                return _RETRY_SECONDS[DiskFullError]
        if followed:
            self._interests[site] = Interests(context, root)
        return None

    def preview(self, only: int | None = None) -> list[FileChange]:
        """What publishing would change, for all projects or one. Call it in a rehearsal."""
        writer = Preview(self._context.paths.originals)
        for checkout in self.sites().values():
            wanted = only is None or (checkout and checkout.project.id == only)
            if wanted and (checkout is None or checkout.path.is_dir()):
                try:
                    publish(self._context, checkout, writer)
                except (GitBusyError, SayonceError) as error:
                    log.warning(
                        "No preview for %s: %s", checkout and checkout.path, describe(error)
                    )
        return list(writer.changes.values())
