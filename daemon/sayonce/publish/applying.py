"""Bring a site's files to the wanted slices. No change, no write; no content, no file."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import structs

from sayonce.publish import block, exclusions, feedback, lines
from sayonce.publish.block import MarkerError
from sayonce.publish.outlets import refusal
from sayonce.publish.render import render, stamp_for
from sayonce.publish.routing import Slice
from sayonce.publish.rule_files import is_teammates
from sayonce.publish.site import Site
from sayonce.publish.writer import Writer, rewritten
from sayonce.store import written
from sayonce.store.written import Version, Written
from sayonce_config.errors import describe, is_disk_full


class GitBusyError(Exception):
    """A shared file must change, but git is at work. The pass is repeated later."""


class DiskFullError(Exception):
    """A file could not be written for lack of space. The pass is repeated later."""


def apply(site: Site, slices: Mapping[Path, Slice], writer: Writer) -> None:
    # New files first: for a moment a rule may be there twice, but never not at all.
    for path in [*slices, *sorted(site.written.keys() - slices.keys())]:
        try:
            if path in slices:
                _write(site, slices[path], writer)
            else:
                _withdraw(site, site.written[path], writer)
        except (OSError, UnicodeError) as error:
            site.faults[path] = f"it cannot be written: {describe(error)}"
            site.disk_full |= is_disk_full(error)
        except MarkerError as error:
            site.faults[path] = str(error)


def _write(site: Site, wanted: Slice, writer: Writer) -> None:
    ledger, path, outlet = site.context.ledger, wanted.path, wanted.outlet
    disk, known = site.on_disk(path), site.written.get(path)
    file = known or Written(path, site.name, outlet.own, False, False, 0, wanted.globs)
    if disk.content is None:
        missing = sum(not os.path.lexists(folder) for folder in path.parents)
        file = structs.replace(file, created=True, folders=max(missing, file.folders))
    file = structs.replace(file, shared=outlet.shared)
    items = {line.likeness: line.memory for line in wanted.lines}
    stamp = "" if file.shared else stamp_for(wanted.lines)
    on_disk = feedback.lines_on_disk(disk, own=file.own)
    # Judged by content, not bytes, or we would undo a formatter for ever.
    current = disk.stamp == stamp and sorted(line.likeness for line in on_disk) == sorted(items)
    version = Version(stamp or feedback.surroundings(disk), items, site.context.clock())

    if file != known:
        written.save(ledger, file)
    if file.created and not file.shared:
        _exclude(site, path, writer)
    # A stamped version is recorded first, so that after a crash the file is still recognised.
    if stamp:
        _record(site, path, version)
    if not current:
        _wait_for_git(site, file)
        text = render(wanted.lines, globs=wanted.globs, stamped=not file.shared)
        if file.own:
            start = f"{wanted.front_matter}\n" if wanted.front_matter else ""
            content = rewritten(disk.content, lambda old: _own_file(old, start, text))
        else:
            content = rewritten(disk.content, lambda old: block.splice(old, text))
        if disk.content and not file.created:
            writer.back_up(path, disk.content)
        writer.write(path, disk.content, content)
    if file.shared:
        _record(site, path, version)
        if known and not known.shared:
            _unexclude(site, path, writer)


def _own_file(old: str, start: str, text: str) -> str:
    """Lines outside the markers have been remembered by now. Changed front matter stays."""
    before = block.split(old).before.replace("\r\n", "\n")
    if before.startswith("---\n") and (end := before.find("\n---\n")) > 0:
        start = before[: end + 5] + "\n"
    return (start + text).replace("\n", "\r\n" if "\r\n" in old else "\n")


def _record(site: Site, path: Path, version: Version) -> None:
    latest = written.versions(site.context.ledger, path)[:1]
    if [(each.stamp, each.items) for each in latest] != [(version.stamp, version.items)]:
        written.add_version(site.context.ledger, path, version)


def _wait_for_git(site: Site, file: Written) -> None:
    repository = site.in_git(file.path).repository
    if file.shared and repository and repository.busy:
        raise GitBusyError


def _withdraw(site: Site, file: Written, writer: Writer) -> None:
    path, disk = file.path, site.on_disk(file.path)
    if disk.content is not None and (why := refusal(site, path, own=file.own)):
        site.faults[path] = why
        return
    tracked = site.in_git(path).tracked
    # A tracked file may by now be a teammate's version, with a block that was never ours.
    taken = tracked and not file.shared and (file.own or not disk.stamp)
    if disk.content is not None and not taken and (disk.parts.block or site.is_ours(path)):
        _wait_for_git(site, file)
        found = lines.parse(disk.parts.block)
        theirs = [line for line in found if file.shared and is_teammates(site, line)]
        if not theirs or theirs != found:
            text = render(theirs, stamped=False) if theirs else ""
            content = rewritten(disk.content, lambda old: block.splice(old, text))
            empty = not theirs and file.created and (file.own or disk.only_ours)
            writer.write(path, disk.content, None if empty else content)
    writer.remove_folders(path, file.folders)
    # Only now: while our text is in the file, git must not see it.
    if file.created and not file.shared:
        _unexclude(site, path, writer)
    written.forget(site.context.ledger, path)
    _pass_on_folders(site, file)


def _pass_on_folders(site: Site, file: Written) -> None:
    """Another file of ours may be what keeps the folders that we made."""
    for other in written.files(site.context.ledger, site.name).values():
        if other.path.parent == file.path.parent and other.folders < file.folders:
            site.written[other.path] = structs.replace(other, folders=file.folders)
            written.save(site.context.ledger, site.written[other.path])


def _exclude(site: Site, path: Path, writer: Writer) -> None:
    if repository := site.in_git(path).repository:
        pattern = exclusions.pattern(repository, path)
        exclusions.change(writer, repository, lambda current: current | {pattern})


def _unexclude(site: Site, path: Path, writer: Writer) -> None:
    repository = site.in_git(path).repository
    if repository is None:
        return
    # Worktrees share one exclude file.
    twins = {top / repository.relative(path) for top in repository.worktrees()}
    others = written.files(site.context.ledger)
    if not any(twin != path and twin in others and not others[twin].shared for twin in twins):
        pattern = exclusions.pattern(repository, path)
        exclusions.change(writer, repository, lambda current: current - {pattern})
