"""What each assistant will see in one checkout, from the last publishing and the files."""

from pathlib import Path

from msgspec import Struct

from sayonce.context import Context
from sayonce.ingest import identity
from sayonce.ingest.redact import redact
from sayonce.publish import report
from sayonce.publish.render import Size
from sayonce.publish.report import ToolReport
from sayonce.publish.site import Site
from sayonce.store import memories
from sayonce_config.errors import NotFoundError


class SeenFile(Struct):
    path: str
    bytes: int
    globs: tuple[str, ...]  # it loads only for these paths
    slice: str | None  # our block in it, as it is on disk


class MissingRule(Struct):
    id: str
    text: str


class ToolSight(Struct):
    tool: str
    title: str
    files: list[SeenFile]  # the checkout's, then the user's own
    lines: int  # of its slices together
    bytes: int
    loaded_bytes: int  # of the checkout's files that always load
    cap: int | None  # the tool's own limit for those
    left_out: list[MissingRule]  # they did not fit
    waiting: list[MissingRule]  # no safe file can carry them
    step: str  # what the user must do for those to arrive


class Sight(Struct):
    checkout: str
    max_lines: int
    max_bytes: int
    tools: list[ToolSight]
    errors: list[str]


def sight(context: Context, folder: str) -> Sight:
    checkout = identity.known_checkout(context, folder)
    if checkout is None:
        raise NotFoundError(f"{folder} is in no known project.", "`sayonce project add` adds it.")
    site, limit = Site(context, checkout), context.settings.slice
    here, above = (report.get(context.ledger, n) or report.Report(n) for n in (site.name, ""))
    user_level = {tool.tool: tool for tool in above.tools}
    tools = [_tool_sight(site, tool, user_level.get(tool.tool)) for tool in here.tools]
    return Sight(site.name, limit.max_lines, limit.max_bytes, tools, here.errors)


def _tool_sight(site: Site, tool: ToolReport, above: ToolReport | None) -> ToolSight:
    def missing(names: list[str]) -> list[MissingRule]:
        found = (memories.get(site.context.ledger, name) for name in names)
        return [MissingRule(memory.id, memory.text) for memory in found if memory]

    files = {file.path: file for file in tool.files}
    files |= {f.path: f for f in (above.files if above else ()) if f.ours or f.path not in files}
    seen = [
        SeenFile(
            file.path,
            file.bytes,
            file.globs,
            # A hand edit that has not been read back yet may hold a secret.
            redact(site.on_disk(Path(file.path)).parts.block) if file.ours else None,
        )
        for file in files.values()
    ]
    # A tool loads the whole of a block, including the lines that are there for another tool.
    size = Size.of("".join(file.slice or "" for file in seen))
    return ToolSight(
        tool=tool.tool,
        title=tool.title,
        files=seen,
        lines=size.lines,
        bytes=size.bytes,
        loaded_bytes=tool.bytes,
        cap=tool.cap,
        left_out=missing(tool.left_out),
        waiting=missing(tool.waiting),
        step=tool.step,
    )
