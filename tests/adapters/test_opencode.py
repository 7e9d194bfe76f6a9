import json
import sqlite3
from contextlib import closing

import pytest

from adapters.replay import Reading, claimed_by, found, save
from sayonce_adapters.opencode import OpenCode

SCHEMA = """
CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, time_created);
CREATE TABLE message (id PRIMARY KEY, session_id, time_created, data);
CREATE TABLE part (id PRIMARY KEY, message_id, time_updated, data);
CREATE INDEX by_message ON part (message_id);
CREATE TABLE session_message (id PRIMARY KEY, session_id, type, time_created, time_updated, data);
INSERT INTO session VALUES ('s', NULL, '/w/bakery', 'Loaves', 1780000000000);
INSERT INTO session VALUES ('child', 's', '/w/bakery', 'A search', 1780000000001);
"""
REFUSED = (
    "The user rejected permission to use this specific tool call with the following feedback: No"
)


def text(words, **more):
    return {"type": "text", "text": words, **more}


@pytest.fixture
def path(home):
    return save(home / ".local/share/opencode/opencode.db", "")


@pytest.fixture
def database(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;" + SCHEMA)
        yield connection


def add(database, key, role, *parts, session="s"):
    row = (key, session, 1780000000000, json.dumps({"role": role}))
    database.execute("INSERT INTO message VALUES (?, ?, ?, ?)", row)
    rows = [(f"{key}-{n}", key, 1, json.dumps(part)) for n, part in enumerate(parts)]
    database.executemany("INSERT INTO part VALUES (?, ?, ?, ?)", rows)


def test_typed_text_refusals_and_subagents(host, database, path):
    state = {"status": "error", "input": {"command": "rm a"}, "error": REFUSED}
    add(database, "a", "user", text("Tidy up."), text("A file", synthetic=True))
    add(database, "b", "assistant", {"type": "tool", "tool": "bash", "callID": "c", "state": state})
    add(database, "c", "user", text("Never guess."), session="child")
    database.execute("INSERT INTO session_message VALUES ('n', 's', 'agent-switched', 1, 1, '{}')")
    reading = Reading(OpenCode(host), *found(OpenCode(host)))
    assert reading.story == [
        ("human", "Tidy up."),
        ("command", "rm a"),
        ("rejected", "bash"),
        ("human", "No"),
        ("subagent", "Never guess."),
    ]
    assert reading.session == {
        "id": "s",
        "folder": "/w/bakery",
        "title": "Loaves",
        "started": 1.78e9,
    }
    assert claimed_by(host, path) == ["opencode"]


@pytest.mark.parametrize(
    ("stored", "typed", "scripted"),
    [
        ('"Say \\"loaf\\"\nnot \\"bread\\""', 'Say "loaf"\nnot "bread"', True),
        ('"Look in C:\\"', "Look in C:\\", True),
        ('"Rye" is not "spelt"', '"Rye" is not "spelt"', False),
    ],
)
def test_the_quoting_of_a_run_is_undone(host, database, path, stored, typed, scripted):
    add(database, "a", "user", text(stored))
    (turn,) = Reading(OpenCode(host), path).turns.values()
    assert (turn.text, turn.scripted) == (typed, scripted)


def test_only_new_and_edited_rows_are_read_again(host, database, path):
    for number in range(1100):
        add(database, f"m{number}", "assistant", text(f"Step {number}"))
    reading = Reading(OpenCode(host), path)
    assert (len(reading.batches), len(reading.turns)) == (3, 1100)
    edit = "UPDATE part SET time_updated = 2, data = ? WHERE message_id = 'm900'"
    database.execute(edit, (json.dumps(text("Longer")),))
    add(database, "new", "user", text("More"))
    (batch,) = reading.read(path).batches
    assert [turn.text for turn in batch.sessions[0].turns] == ["Longer", "More"]
    assert reading.turns == Reading(OpenCode(host), path).turns


def test_a_row_that_reuses_a_number_is_read(host, database, path):
    add(database, "a", "user", text("First try"))
    reading = Reading(OpenCode(host), path)
    database.execute("DELETE FROM part")
    add(database, "b", "user", text("Second try"))
    assert reading.read(path).typed == ["First try", "Second try"]


def test_an_upgrade_doubles_nothing_and_a_bad_row_costs_only_itself(host, database, path):
    add(database, "a", "user", text("Weigh in grams."))
    reading = Reading(OpenCode(host), path)
    database.execute("CREATE TABLE session_v2 AS SELECT * FROM session")
    read = {"type": "tool", "id": "c", "name": "read", "state": {"input": {"filePath": "a.py"}}}
    rows = [
        ("a", "user", json.dumps({"text": "Weigh in grams."})),
        ("b", "synthetic", json.dumps({"text": "A rule file"})),
        ("c", "user", "{broken"),
        ("d", "assistant", json.dumps({"content": [text("Will do."), read]})),
    ]
    database.executemany("INSERT INTO session_message VALUES (?, 's', ?, 1, 1, ?)", rows)
    reading.read(path)
    assert reading.story == [
        ("human", "Weigh in grams."),
        ("assistant", "Will do."),
        ("read", "a.py"),
    ]
    assert len(reading.faults) == 1


def test_the_old_storage_and_an_export_agree(host, home, tmp_path):
    storage, info = home / ".local/share/opencode/storage", {"id": "s", "directory": "/w/bakery"}
    message = {"id": "a", "sessionID": "s", "role": "user", "time": {"created": 1780000000000}}
    save(storage / "session/project/s.json", info)
    save(storage / "message/s/a.json", message)
    save(storage / "part/a/1.json", text("Weigh in grams."))
    messages = [{"info": message, "parts": [text("Weigh in grams.")]}]
    export = save(tmp_path / "export", {"info": info, "messages": messages})
    stored, exported = (
        Reading(OpenCode(host), *found(OpenCode(host))),
        Reading(OpenCode(host), export),
    )
    assert stored.typed == ["Weigh in grams."]
    assert (stored.turns, stored.session) == (exported.turns, exported.session)
    assert claimed_by(host, export) == ["opencode"]
