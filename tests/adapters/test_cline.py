import json

import pytest
from hypothesis import given, strategies

from adapters.replay import Reading, claimed_by, found, save
from sayonce_adapters.cline import Cline, Roo
from sayonce_adapters.records import UnreadableError

STORAGE = ".config/Code/User/globalStorage"
SURROUNDINGS = (
    "<environment_details>\n# Current Working Directory (/w/bakery) Files\n</environment_details>"
)


def panel(*entries):
    return [
        {
            "ts": 1780000000000 + number,
            "type": way,
            way: kind,
            "text": text if isinstance(text, str) else json.dumps(text),
        }
        for number, (way, kind, text) in enumerate(entries)
    ]


def message(role, *blocks, **more):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    return {"role": role, "content": content, **more}


def call(name, **arguments):
    return {"type": "tool_use", "id": name, "name": name, "input": arguments}


def result(name, content):
    return {"type": "tool_result", "tool_use_id": name, "content": content}


DENIAL = "The user denied this operation and provided:\n<feedback>\nUse just.\n</feedback>"
SHOWN = panel(
    ("say", "text", "Add a rye loaf."),
    ("say", "api_req_started", {"request": f"<task>Add a rye loaf.</task>\n{SURROUNDINGS}"}),
    ("say", "reasoning", "Hm"),
    ("say", "text", "Adding it."),
    ("say", "tool", {"tool": "newFileCreated", "path": "rye.py", "content": "x"}),
    ("ask", "command", "make bakeREQ_APP"),
    ("say", "user_feedback", "Use just."),
    (
        "say",
        "api_req_started",
        {"request": f"[execute_command for 'make bake'] Result:\n\n{DENIAL}"},
    ),
    ("ask", "followup", {"question": "Seeds?", "suggest": [{"answer": "Always add seeds"}]}),
    ("say", "user_feedback", "Always add seeds"),
    ("ask", "new_task", "Never skip proving."),
)
SENT = [
    message("user", f"<task>\nAdd a rye loaf.\n</task>\n{SURROUNDINGS}"),
    message(
        "assistant", "<thinking>Hm</thinking>Looking.\n<read_file>\n<path>a</path></read_file>"
    ),
    message("user", "[read_file for 'a'] Result:", "<task>Text in a file</task>", SURROUNDINGS),
    message("assistant", call("execute_command", command="make bake")),
    message("user", result("execute_command", DENIAL)),
    message("assistant", call("attempt_completion", result="Added.")),
    message("user", "[attempt_completion] Result: Done", "<feedback>Thanks</feedback>"),
    message("user", "[TASK RESUMPTION] It was interrupted.", "[ERROR] You did not use a tool"),
]


def test_both_files_of_a_task_give_its_turns_once(host, home):
    task = home / STORAGE / "saoudrizwan.claude-dev/tasks/1780000000000"
    save(task / "ui_messages.json", SHOWN)
    save(task / "api_conversation_history.json", SENT)
    reading = Reading(Cline(host), *found(Cline(host)))
    assert reading.story == [
        ("human", "Add a rye loaf."),
        ("assistant", "Adding it."),
        ("edit", "rye.py"),
        ("command", "make bake"),
        ("rejected", "command"),
        ("human", "Use just."),
        ("assistant", "Seeds?"),
        ("handoff", "Never skip proving."),
    ]
    assert (reading.session["id"], reading.session["folder"]) == (task.name, "/w/bakery")


def test_the_model_s_copy_serves_alone_under_any_name(host, tmp_path):
    path = save(tmp_path / "anything", SENT)
    assert claimed_by(host, path) == ["cline"]
    assert Reading(Cline(host), path).story == [
        ("human", "Add a rye loaf."),
        ("assistant", "Looking."),
        ("read", "a"),
        ("command", "make bake"),
        ("rejected", "execute_command"),
        ("human", "Use just."),
        ("assistant", "Added."),
        ("human", "Thanks"),
    ]


def test_a_task_that_the_model_started_opens_with_a_handoff(host, tmp_path):
    save(tmp_path / "tasks/1780000000000/ui_messages.json", SHOWN)
    entries = panel(("say", "task", "Never skip proving."), ("say", "user_feedback", "Go on."))
    child = save(tmp_path / "tasks/1780000000900/ui_messages.json", entries)
    save(
        tmp_path / "state/taskHistory.json",
        [{"id": child.parent.name, "cwdOnTaskInitialization": "/w/b"}],
    )
    reading = Reading(Cline(host), child)
    assert reading.story == [("handoff", "Never skip proving."), ("human", "Go on.")]
    assert reading.session["folder"] == "/w/b"


def test_roo_names_the_parent_and_records_refusals_in_the_other_file(host, home):
    task = home / STORAGE / "rooveterinaryinc.roo-cline/tasks/t"
    entries = (
        ("say", "text", "Never ask."),
        ("ask", "command", "rm a"),
        ("say", "user_feedback", "No"),
    )
    path = save(task / "ui_messages.json", panel(*entries))
    refusal = result("execute_command", '{"status":"denied","feedback":"No"}')
    save(task / "api_conversation_history.json", [message("user", refusal)])
    save(task / "history_item.json", {"parentTaskId": "p", "workspace": "/w/bakery"})
    reading = Reading(Roo(host), *found(Roo(host)))
    assert [kind for kind, _ in reading.story] == ["handoff", "command", "rejected", "human"]
    assert claimed_by(host, path) == ["roo"]


def test_a_current_session_and_its_subagent(host, home):
    folder = home / ".cline/data/sessions/s"
    typed = '<user_input mode="act"><mode_notice>Act</mode_notice>Weigh in grams.</user_input>'
    messages = [
        message("user", typed, "<hook_context>Always lint</hook_context>", id="1"),
        message("user", '<user_input mode="act">[TASK RESUMPTION] Go on</user_input>', id="2"),
        message("user", "A reminder", id="3"),
        message("user", "So far", id="4", metadata={"kind": "compaction_summary"}),
    ]
    lead = {"version": 1, "agent": "lead", "sessionId": "s", "messages": messages}
    helper = [message("user", typed, id="1"), message("assistant", "Found it.", id="2")]
    path = save(folder / "s.messages.json", lead)
    save(folder / "x.messages.json", {**lead, "agent": "subagent", "messages": helper})
    manifest = save(folder / "s.json", {"version": 1, "cwd": "/w/bakery", "interactive": False})
    reading = Reading(Cline(host), *found(Cline(host)))
    assert reading.story == [
        ("human", "Weigh in grams."),
        ("compaction", "So far"),
        ("subagent", "Found it."),
    ]
    assert reading.session == {"id": "s", "folder": "/w/bakery"}
    assert next(iter(reading.turns.values())).scripted
    assert (claimed_by(host, path), claimed_by(host, manifest)) == (["cline"], [])


@pytest.mark.parametrize("entries", [SHOWN, SENT], ids=["shown", "sent"])
@given(sizes=strategies.lists(strategies.integers(0, 12), max_size=6))
def test_a_growing_task_equals_the_whole(host, tmp_path, entries, sizes):
    path, reading = tmp_path / "tasks/1780000000000/task.json", Reading(Cline(host))
    for size in [*sorted(sizes), None]:
        reading.read(save(path, entries[:size]))
    whole = Reading(Cline(host), path)
    assert (reading.turns, reading.sessions) == (whole.turns, whole.sessions)


def test_a_half_written_task_is_tried_again(host, tmp_path):
    with pytest.raises(UnreadableError):
        Reading(Cline(host), save(tmp_path / "ui_messages.json", json.dumps(SHOWN)[:-9]))


def test_only_the_status_files_of_a_memory_bank_are_passing(host, tmp_path):
    for name in ("progress", "activeContext", "techContext", "ovens"):
        save(tmp_path / f"memory-bank/{name}.md", "Text")
    assert len(found(Cline(host), tmp_path, "notes")) == 4
    passing = {source.pattern for source in Cline(host).sources(tmp_path) if source.passing}
    assert passing == {"activeContext.md", "progress.md"}
