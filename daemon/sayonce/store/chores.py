"""Long jobs, such as a compaction or a backup, for which a new rule must not wait."""

from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor

# Given a function that returns when the job did, and raises what it raised.
Afterwards = Callable[[Callable[[], object]], None]


class Chores:
    """One at a time. Without `run_beside`, the writer does each itself, at once."""

    def __init__(self) -> None:
        self._pool: ThreadPoolExecutor | None = None
        self._ended: Callable[[], object] = lambda: None
        self._current: tuple[Future[object], Afterwards] | None = None
        # Until one succeeds the writer does them, so that its fault stays shown and it backs off.
        self._failing = False

    def run_beside(self, ended: Callable[[], object]) -> None:
        """`ended` is called on any thread, and should bring the writer to call `busy`."""
        self._pool, self._ended = ThreadPoolExecutor(1, "chores"), ended

    def start(self, job: Callable[[], object], afterwards: Afterwards) -> None:
        """For the writer, when not `busy`. Only `afterwards` may use the ledger."""
        if self._pool is None or self._failing:
            afterwards(job)
            self._failing = False
        else:
            self._current = self._pool.submit(job), afterwards
            self._current[0].add_done_callback(lambda _: self._ended())

    def busy(self) -> bool:
        """For the writer, outside a transaction. It concludes a job that has ended."""
        if self._current and self._current[0].done():
            (job, afterwards), self._current = self._current, None
            self._failing = True
            afterwards(job.result)
            self._failing = False
        return self._current is not None

    @property
    def running(self) -> bool:
        current = self._current
        return current is not None and not current[0].done()

    def wait(self, seconds: float | None = None) -> None:
        """For any thread, and before anything that needs the files to itself."""
        if current := self._current:
            futures.wait([current[0]], seconds)

    def close(self) -> None:
        """A job that is not concluded is due again at the next start."""
        if self._pool:
            self._pool.shutdown()
