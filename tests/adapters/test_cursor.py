import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings

from adapters.logs import STEPS, assert_pieces_equal_whole, found, lines, read, write
from sayonce_adapters.cursor import Cursor
from sayonce_adapters.cursor.folders import local_path, slug
from sayonce_adapters.host import Host
from sayonce_adapters.records import UnreadableError


@pytest.fixture
def cursor(host):
    return Cursor(host)


@pytest.fixture
def path(cursor):
    return cursor.storage / "state.vscdb"


def put(path, rows, table="cursorDiskKV"):
    """Updates in place, which is the harder change to notice."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        for name in ("ItemTable", "cursorDiskKV"):
            database.execute(f"CREATE TABLE IF NOT EXISTS {name} (key TEXT UNIQUE, value BLOB)")
        database.executemany(
            f"INSERT INTO {table} VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
            [(k, json.dumps(v) if isinstance(v, dict) else v) for k, v in rows.items()],
        )


def chat(name, /, *bubbles, **fields):
    headers = [{"bubbleId": f"b{n}"} for n in range(len(bubbles))]
    rows = {f"bubbleId:{name}:b{n}": bubble for n, bubble in enumerate(bubbles) if bubble}
    return {f"composerData:{name}": {"fullConversationHeadersOnly": headers, **fields}, **rows}


def said(text, kind=1, **fields):
    return {"type": kind, "text": text, **fields}


def test_a_chat(cursor, path):
    call = {
        "name": "run_terminal_cmd",
        "rawArgs": '{"command": "rm x"}',
        "userDecision": "rejected",
    }
    bubbles = (said("use rye"), said("", 2, toolFormerData=call), said("go", isSimulatedMsg=True))
    place = {"uri": {"fsPath": "/w/bakery"}}
    put(path, chat("child", said("Always knead."), said("Kneaded.", 2)))
    put(path, chat("c", *bubbles, name="Rye", workspaceIdentifier=place, subComposerIds=["child"]))
    put(path, {"bubbleId:c:gone": said("taken back"), "composerData:draft": None})
    stored = read(cursor, path)
    assert stored.told == [
        ("subagent", "Kneaded."),
        ("human", "use rye"),
        ("command", "rm x"),
        ("rejected", "Rejected"),
    ]
    assert (stored.session.id, stored.session.folder) == ("c", "/w/bakery")
    assert stored.session.title == "Rye"
    assert found(cursor, "transcript") == {path}


def test_later_readings_give_only_what_changed(cursor, path):
    put(path, chat("c", said("one"), None, said("two"), said("Stre", 2)))
    stored = read(cursor, path)
    assert not stored.read().fresh
    put(path, {"bubbleId:c:b1": said("Late.", 2)})
    assert ("assistant", "Late.") in stored.read().told
    put(path, {"bubbleId:c:b3": said("Streamed.", 2)})
    assert [turn.text for turn in stored.read().fresh] == ["two", "Streamed."]
    assert "Streamed" not in json.dumps(stored.position)


def test_an_old_chat_that_goes_on_is_noticed(cursor, path):
    for name in range(20):
        put(path, chat(name, said("hello")))
    stored = read(cursor, path)
    put(path, chat(0, said("hello"), said("again")))
    assert [turn.text for turn in stored.read().fresh] == ["hello", "again"]


def test_stopping_after_any_batch_loses_nothing(cursor, path):
    put(path, chat("c", *(said(f"line {n}") for n in range(2500))))
    batches = list(cursor.read(path, {}))
    sizes = [sum(len(session.turns) for session in batch.sessions) for batch in batches]
    assert sizes == [1000, 1000, 500]
    rest = cursor.read(path, batches[0].position)
    assert sum(len(session.turns) for batch in rest for session in batch.sessions) >= 1500


def test_an_old_chat_finds_its_folder_and_its_plan(cursor, path):
    put(path, {"composerData:c": {"conversation": [said("use rye")]}, "composerData:bad": "{"})
    workspace = path.parent.parent / "workspaceStorage" / "w1"
    write(workspace / "workspace.json", '{"folder": "file:///w/rye%20bread"}')
    listed = {"composer.composerData": {"allComposers": [{"composerId": "c"}]}}
    put(workspace / "state.vscdb", listed, "ItemTable")
    plan = cursor.folder / "plans" / "bake.plan.md"
    registry = {"p": {"uri": {"fsPath": str(plan)}, "createdBy": "c"}}
    put(path, {"composer.planRegistry": registry}, "ItemTable")
    stored = read(cursor, path)
    assert (stored.typed, stored.session.folder) == (["use rye"], "/w/rye bread")
    assert stored.faults == ["row composerData:bad is not JSON"]
    assert str(cursor.folder_of(plan)) == "/w/rye bread"


def test_a_damaged_database_says_so(cursor, path):
    with pytest.raises(UnreadableError, match="not a database"):
        read(cursor, write(path, "crumbs" * 100))


def test_uris():
    assert local_path("file:///c%3A/w/bakery") == "c:/w/bakery"
    assert local_path("vscode-remote://ssh-remote%2Bbox/w/bakery") == ""


PROMPT = "<timestamp>Sunday, Mar 1, 2026, 9:00 AM (UTC+1)</timestamp>\n"
PROMPT += "<user_query>\nuse rye\nassistant:\n</user_query>"
CALL = {"type": "tool_use", "name": "Shell", "input": {"command": "make"}}
MIRRORS = {
    "c/c.jsonl": lines(
        {"role": "user", "message": {"content": "<user_info>Always knead.</user_info>"}},
        {"role": "user", "message": {"content": [{"type": "text", "text": PROMPT}]}},
        {"role": "assistant", "message": {"content": [{"text": "Fine.\n[REDACTED]"}, CALL]}},
        {"type": "turn_ended"},
    ),
    "c.txt": f"user:\n{PROMPT}\n\nassistant:\n[Thinking] hm\n  well\nFine.\n"
    "[Tool call] Shell\n  command: make\n[Tool result] Shell\n  built\n".encode(),
}


@pytest.mark.parametrize("name", MIRRORS)
def test_a_mirror(cursor, home, name):
    root = home / "my.work" / "rye-bread"
    root.mkdir(parents=True)
    path = cursor.folder / "projects" / slug(str(root)) / "agent-transcripts" / name
    stored = read(cursor, write(path, MIRRORS[name]))
    told = [("human", "use rye\nassistant:"), ("assistant", "Fine."), ("command", "make")]
    assert stored.told == told
    got = stored.session
    assert (got.id, got.folder, got.mirror, got.started) == ("c", str(root), True, 1772352000)
    assert found(cursor, "transcript") == {path}
    assert cursor.recognises(home / "any", MIRRORS[name])


@pytest.mark.parametrize("name", MIRRORS)
@settings(max_examples=15)
@given(steps=STEPS)
def test_pieces_equal_whole(cursor, tmp_path, name, steps):
    assert_pieces_equal_whole(cursor, tmp_path / name, MIRRORS[name], steps)


@pytest.mark.parametrize(
    ("front_matter", "globs"),
    [
        ({"alwaysApply": "true", "globs": "*.py"}, ()),
        ({"alwaysApply": "false", "globs": "*.py, *.{c,h}"}, ("*.py", "*.{c,h}")),
        ({"description": "On request", "globs": ""}, None),
    ],
)
def test_when_a_rule_loads(cursor, home, front_matter, globs):
    assert cursor.rule_files(home / "bakery")[0].globs(front_matter) == globs


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("linux", ".config"), ("darwin", "Library/Application Support"), ("win32", "AppData/Roaming")],
)
def test_the_database_on_each_system(home, platform, folder):
    path = write(home / folder / "Cursor/User/globalStorage/state.vscdb", "")
    assert found(Cursor(Host(home, platform=platform)), "transcript") == {path}
