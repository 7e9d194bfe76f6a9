"""Tell the engine which paths changed. An event is only a reason to look."""

import contextlib
import errno
import os
import stat
from collections.abc import Callable, Iterable
from functools import cache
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
_Named = tuple[str, bool]  # the same, and much quicker to compare by the thousand


class Watcher(events.FileSystemEventHandler):
    def __init__(self, changed: Callable[[Path | None], None]) -> None:
        """`changed` is called on the observer's thread, with None if events were lost."""
        self._changed = changed
        self._observer = Observer()
        self._watches: dict[tuple[_Named, int], ObservedWatch] = {}
        self._lost: set[str] = set()
        self.fault = ""
        self._observer.start()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        with contextlib.suppress(Exception):  # one exception here would end all watching
            if isinstance(event, events.EventsLostEvent):
                self._changed(None)
                return
            if isinstance(event, events.DirDeletedEvent):
                self._lost.add(os.fsdecode(event.src_path))
            for path in filter(None, (event.src_path, event.dest_path)):
                self._changed(Path(os.fsdecode(path)))

    def watch(self, wanted: Iterable[Watch]) -> list[Path]:
        """Watch these folders and no others. Gives the new ones, which may have changed unseen.

        For a folder that does not exist yet, the nearest one above it is watched.
        """
        current = _needed(wanted)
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
                    self, folder, recursive=recursive, event_filter=_EVENTS
                )
            except OSError as error:
                limit = "instances" if error.errno == errno.EMFILE else "watches"
                self.fault = (
                    f"{folder} cannot be watched ({describe(error)}), so changes there are seen"
                    f" only at the next scan. On Linux, raise fs.inotify.max_user_{limit}."
                )
        return [Path(key[0][0]) for key in new if key in self._watches]

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join()


def _needed(wanted: Iterable[Watch]) -> dict[_Named, int]:
    """The existing folders that cover these watches, each with its inode."""

    @cache
    def nearest(folder: str) -> tuple[str, int]:
        with contextlib.suppress(OSError, ValueError):
            if stat.S_ISDIR((status := os.stat(folder)).st_mode):
                return folder, status.st_ino
        above = os.path.dirname(folder)
        return (folder, 0) if above == folder else nearest(above)

    found = {}
    for folder, recursive in wanted:
        name, inode = nearest(str(folder))
        found[name, recursive and name == str(folder)] = inode
    trees = {name for name, recursive in found if recursive}

    @cache
    def in_tree(folder: str) -> bool:
        above = os.path.dirname(folder)
        return above != folder and (above in trees or in_tree(above))

    return {
        (name, recursive): inode
        for (name, recursive), inode in found.items()
        if not in_tree(name) and (recursive or name not in trees)
    }
