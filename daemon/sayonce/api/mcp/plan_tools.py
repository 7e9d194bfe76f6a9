"""The tools that read and save plans and handoffs."""

from typing import Annotated, Any
from urllib.parse import quote

from msgspec import Meta

from sayonce.api.mcp.tool import Arguments, Caller, record, tool

_PAGE = 12_000


@tool("List plans", read_only=True)
def list_plans(caller: Caller, arguments: Arguments) -> str:
    """List the project's plans, made with any assistant or by hand, with their progress."""
    found = caller.get("/v1/plans", project=caller.folder, limit=50)
    return record("\n".join(map(_line, found))) if found else "There are no plans."


class ReadPlanArguments(Arguments):
    name: Annotated[
        str, Meta(description="Its id, file or title. Default: the latest open one")
    ] = ""
    offset: Annotated[int, Meta(ge=0, description="For a further page: where it starts")] = 0


@tool("Read a plan", read_only=True)
def read_plan(caller: Caller, arguments: ReadPlanArguments) -> str:
    """Read a plan in order to carry it out. Tick its steps in its file as you finish them."""
    name = arguments.name.strip(". ")
    if not name:
        latest = caller.get("/v1/plans", project=caller.project(), status="open", limit=1)
        if not latest:
            return "There is no open plan."
        name = latest[0]["id"]
    plan = caller.get(f"/v1/plans/{quote(name, safe='')}", project=caller.folder)
    end = arguments.offset + _PAGE
    more = f"\nMore at offset: {end}" if end < len(plan["text"]) else ""
    return record(f"{_line(plan)}{more}\n\n{plan['text'][arguments.offset : end]}")


class SavePlanArguments(Arguments):
    text: Annotated[str, Meta(description="The whole plan in Markdown, with `- [ ]` for each step")]
    title: Annotated[str, Meta(description="Needed only if the text has no heading")] = ""
    name: Annotated[str, Meta(description="To revise a plan: its id")] = ""


@tool("Save a plan", read_only=False)
def save_plan(caller: Caller, arguments: SavePlanArguments) -> str:
    """Save a plan into its project, where any assistant can carry it out, or revise one. The
    user's own edits to it are kept."""
    plan = caller.post(
        "/v1/plans",
        project=caller.project(),
        text=arguments.text,
        title=arguments.title,
        name=arguments.name,
    )
    if plan["conflict"]:
        return (
            "Kept as a version, but the plan's file is unchanged: this would overwrite the user's"
            f" words. They can compare the two with `sayonce plans diff {plan['id']}`."
        )
    return f"Saved: {_line(plan)} {plan['problem'] or ''}".strip()


@tool("Read the handoff", read_only=True)
def read_handoff(caller: Caller, arguments: Arguments) -> str:
    """Read what the last session on this project and branch completed and left to do."""
    found = caller.get("/v1/handoff", project=caller.project())
    if not found:
        return "There is no handoff on this branch."
    return record(
        f"{found['title']} ({found['tool'] or found['author']}, {found['time']})\n\n{found['text']}"
    )


class SaveHandoffArguments(Arguments):
    text: Annotated[
        str,
        Meta(description="Markdown: what is done, what remains, what to know, what is temporary"),
    ]


@tool("Save a handoff", read_only=False)
def save_handoff(caller: Caller, arguments: SaveHandoffArguments) -> str:
    """Leave a note for the next session on this project and branch, in any assistant."""
    saved = caller.post(
        "/v1/handoffs", project=caller.project(), text=arguments.text, author="assistant"
    )
    return f"Saved handoff {saved['id']}. The next session on this branch is told of it."


def _line(plan: dict[str, Any]) -> str:
    progress = f"{plan['done']} of {plan['total']} steps done" if plan["total"] else ""
    facts = (plan["status"], progress, plan["path"] or plan["project"])
    return f"[{plan['id']}] {plan['title']} ({', '.join(filter(None, facts))})"
