"""Tell the engine which paths changed. An event is only a reason to look."""

import contextlib
import errno
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from sayonce_config.errors import describe

# Not "opened" or "closed": our own reading would then wake us.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]

Watch = tuple[Path, bool]  # a folder, and whether its subfolders are watched too


class Watcher(events.FileSystemEventHandler):
    def __init__(self, changed: Callable[[Path | None], None]) -> None:
        """`changed` is called on the observer's thread, with None if events were lost."""
        self._changed = changed
        self._observer = Observer()
        self._watches: dict[tuple[Watch, int], ObservedWatch] = {}
        self._lost: set[Path] = set()
        self.fault = ""
        self._observer.start()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        with contextlib.suppress(Exception):  # one exception here would end all watching
            if isinstance(event, events.EventsLostEvent):
                self._changed(None)
                return
            if isinstance(event, events.DirDeletedEvent):
                self._lost.add(Path(os.fsdecode(event.src_path)))
            for path in filter(None, (event.src_path, event.dest_path)):
                self._changed(Path(os.fsdecode(path)))

    def watch(self, wanted: Iterable[Watch]) -> list[Path]:
        """Watch these folders and no others. Gives the new ones, which may have changed unseen.

        For a folder that does not exist yet, the nearest one above it is watched.
        """
        current = dict(_existing(watch) for watch in set(wanted))
        trees = {folder for folder, recursive in current if recursive}
        current = {
            (folder, recursive): inode
            for (folder, recursive), inode in current.items()
            if trees.isdisjoint(folder.parents) and (recursive or folder not in trees)
        }
        lost, self._lost = self._lost, set()
        # A folder that was deleted and made again sends nothing to its old watch.
        for key in list(self._watches):
            if current.get(key[0]) != key[1] or key[0][0] in lost:
                with contextlib.suppress(KeyError, OSError):
                    self._observer.unschedule(self._watches.pop(key))
        self.fault = ""
        new = [key for key in current.items() if key not in self._watches]
        for (folder, recursive), inode in new:
            try:
                self._watches[(folder, recursive), inode] = self._observer.schedule(
                    self, str(folder), recursive=recursive, event_filter=_EVENTS
                )
            except OSError as error:
                limit = "instances" if error.errno == errno.EMFILE else "watches"
                self.fault = (
                    f"{folder} cannot be watched ({describe(error)}), so changes there are seen"
                    f" only at the next scan. On Linux, raise fs.inotify.max_user_{limit}."
                )
        return [key[0][0] for key in new if key in self._watches]

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join()


def _existing(watch: Watch) -> tuple[Watch, int]:
    folder, recursive = watch
    while True:
        with contextlib.suppress(OSError):
            if folder.is_dir() or folder == folder.parent:
                return (folder, recursive), folder.stat().st_ino
        folder, recursive = folder.parent, False
