"""Memories as the interface shows them."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from sayonce.context import Context
from sayonce.curate.language.statement import Kind
from sayonce.publish import report
from sayonce.publish.report import ToolReport
from sayonce.store import memories, projects, statements
from sayonce.store.memories import Memory, Origin, State
from sayonce.times import moment


class EvidenceView(Struct):
    quote: str
    tool: str
    session: str | None
    time: datetime
    path: str | None


class MemoryView(Struct):
    id: str
    text: str
    kind: Kind
    state: State
    scope: Literal["global", "project", "paths"]
    project: str | None
    globs: tuple[str, ...]
    origin: Origin
    pinned: bool
    confirmed: datetime
    expires: datetime | None
    replaced_by: str | None
    evidence: list[EvidenceView]


def memory_view(context: Context, memory: Memory) -> MemoryView:
    project = projects.project_by_id(context.ledger, memory.project)
    return MemoryView(
        id=memory.id,
        text=memory.text,
        kind=memory.kind,
        state=memory.state,
        scope="global" if project is None else "paths" if memory.globs else "project",
        project=str(project.root) if project else None,
        globs=memory.globs,
        origin=memory.origin,
        pinned=memory.pinned,
        confirmed=moment(memory.confirmed),
        expires=moment(memory.expires) if memory.expires else None,
        replaced_by=memory.replaced_by,
        evidence=[
            EvidenceView(e.quote, e.tool, e.session or None, moment(e.time), e.path or None)
            for e in memories.evidence_of(context.ledger, memory.id)
        ],
    )


class ChangeView(Struct):
    time: datetime
    change: str
    text: str
    state: State


class Stated(Struct):
    path: str
    line: int


class Placement(Struct):
    checkout: str | None  # None: the user's level
    tool: str
    loaded: bool
    reason: str


class Explanation(MemoryView):
    history: list[ChangeView]
    stated: list[Stated]  # where it stands in rule files now
    slices: list[Placement]


def explain(context: Context, memory: Memory) -> Explanation:
    ledger = context.ledger
    stated = statements.of_memory(ledger, memory.id)
    checkouts = {str(c.path) for c in projects.checkouts(ledger) if c.project.id == memory.project}
    placements = [
        Placement(site.checkout or None, tool.tool, *found)
        for site in report.everything(ledger)
        if memory.state == "active" and (memory.project is None or site.checkout in checkouts)
        for tool in site.tools
        if (found := _placement(memory, tool, {each.path for each in stated}))
    ]
    view = memory_view(context, memory)
    return Explanation(
        **{name: getattr(view, name) for name in MemoryView.__struct_fields__},
        history=[
            ChangeView(moment(each.time), each.change, each.text, each.state)
            for each in memories.history_of(ledger, memory.id)
        ],
        stated=[Stated(each.path, each.line) for each in stated],
        slices=placements,
    )


def _placement(memory: Memory, tool: ToolReport, stated: set[str]) -> tuple[bool, str] | None:
    if memory.id in tool.waiting:
        return False, f"no safe file can carry it: {tool.step}"
    if memory.id in tool.carried:
        return True, f"in {tool.carried[memory.id]}"
    if memory.id in tool.left_out:
        return False, "left out: the slice is full of memories that rank higher"
    if own := next((file.path for file in tool.files if file.path in stated), None):
        return True, f"it loads {Path(own).name} itself"
    return None
