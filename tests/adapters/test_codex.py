import pytest
import zstandard
from hypothesis import given, settings

from adapters.logs import STEPS, assert_pieces_equal_whole, found, lines, loaded, read, write
from sayonce_adapters.codex import Codex
from sayonce_adapters.records import UnreadableError


@pytest.fixture
def codex(host):
    return Codex(host)


def record(envelope, **payload):
    return {"timestamp": "2026-03-01T08:00:00Z", "type": envelope, "payload": payload}


def meta(session="s", **fields):
    return record("session_meta", id=session, cwd="/w/bakery", git={"branch": "rye"}, **fields)


def item(text, role="user"):
    return record("response_item", type="message", role=role, content=[{"text": text}])


def legacy(text):
    return [item(text), record("event_msg", type="user_message", message=text)]


def paginated(text):
    message = {"type": "UserMessage", "content": [{"type": "text", "text": text}]}
    return [item(text), record("event_msg", type="item_completed", item=message)]


def bare(text):
    return [item(text)]


def conversation(prompt):
    failure = "Wall time: 1 seconds\nProcess exited with code 2\nOutput:\nmake: no such target"
    call = {"type": "function_call", "name": "exec_command", "arguments": '{"cmd": "make"}'}
    return [
        meta(),
        item("Always knead.", "developer"),
        item("# AGENTS.md instructions for /w\n<INSTRUCTIONS>Always knead.</INSTRUCTIONS>"),
        *prompt("# Context from my IDE setup:\nAlways knead.\n## My request for Codex:\nuse rye"),
        record("response_item", call_id="1", **call),
        record("response_item", type="function_call_output", call_id="1", output=failure),
        record("response_item", call_id="2", **call),
        record("event_msg", type="turn_aborted", reason="interrupted"),
        *prompt("use rye"),
        record("event_msg", type="agent_message", message="Fine."),
        item("Fine.\n<proposed_plan># Bake</proposed_plan>", "assistant"),
        record("event_msg", type="item_completed", item={"type": "Plan", "text": "# Bake"}),
        record("compacted", message="So far: bread."),
    ]


@pytest.mark.parametrize("prompt", [legacy, paginated, bare])
def test_every_format_tells_the_same(codex, tmp_path, prompt):
    stored = read(codex, tmp_path / "any", *conversation(prompt))
    assert stored.told == [
        ("human", "use rye"),
        ("command", "make"),
        ("error", "make: no such target"),
        ("command", "make"),
        ("rejected", "Rejected"),
        ("human", "use rye"),
        ("assistant", "Fine."),
        ("plan", "# Bake"),
        ("compaction", "So far: bread."),
    ]
    got = stored.session
    assert (got.id, got.folder, got.branch, got.started) == ("s", "/w/bakery", "rye", 1772352000)


@pytest.mark.parametrize("prompt", [legacy, paginated, bare])
@settings(max_examples=10)
@given(steps=STEPS)
def test_pieces_equal_whole(codex, tmp_path, prompt, steps):
    assert_pieces_equal_whole(codex, tmp_path / "s.jsonl", lines(*conversation(prompt)), steps)


def test_once_there_are_events_only_they_are_typed(codex, tmp_path):
    stored = read(codex, tmp_path / "s", meta(source="exec"), *legacy("go"), item("Always knead."))
    assert [(turn.text, turn.scripted) for turn in stored.turns] == [("go", True)]


def test_the_first_format(codex, tmp_path):
    context = item("<environment_context><cwd>/w/bakery</cwd></environment_context>")
    header = {"id": "old", "timestamp": "2025-07-01T08:00:00Z", "instructions": "Always knead."}
    stored = read(codex, tmp_path / "s", header, context["payload"], item("go")["payload"])
    assert (stored.session.id, stored.session.folder, stored.typed) == ("old", "/w/bakery", ["go"])
    assert codex.recognises(stored.path, stored.path.read_bytes())


def test_an_archived_and_compressed_rollout(codex, tmp_path):
    plain = read(codex, tmp_path / "plain", *conversation(legacy))
    packed = zstandard.compress(plain.path.read_bytes())
    path = write(codex.folder / "archived_sessions/rollout-1.jsonl.zst", packed)
    stored = read(codex, path)
    assert stored.sessions == plain.sessions
    assert not stored.read().fresh
    assert found(codex, "transcript") == {path}
    assert codex.recognises(tmp_path / "any", packed)
    with pytest.raises(UnreadableError, match="damaged"):
        read(codex, write(path, packed[:4] + b"\xff" * 50))


@pytest.mark.parametrize("start", [[], [record("turn_context", turn_id="t1")]])
def test_a_forks_copies_share_their_identity(codex, tmp_path, start):
    history = [meta(), *start, *legacy("use rye")]
    [original] = read(codex, tmp_path / "a", *history).turns
    fork = read(codex, tmp_path / "b", meta("f", forked_from_id="s"), *history, *legacy("more"))
    [repeat] = read(codex, tmp_path / "c", meta("other"), *legacy("use rye")).turns
    assert fork.session.id == "f"
    assert fork.turns[0].identity == original.identity != repeat.identity


def test_a_subagent_joins_its_parent(codex, tmp_path):
    child = meta("child", source={"subagent": {"thread_spawn": {"parent_thread_id": "s"}}})
    stored = read(codex, tmp_path / "s", child, *legacy("Always knead."), item("Ok.", "assistant"))
    assert (stored.session.id, stored.told) == ("s", [("subagent", "Ok.")])


def test_one_file_of_a_project_loads(codex, home):
    root = home / "bakery"
    assert codex.cap(root).total == 32768
    config = 'project_doc_fallback_filenames = ["TEAM.md", "../x"]\nproject_doc_max_bytes = 99'
    write(codex.folder / "config.toml", config)
    for name in ("TEAM.md", "AGENTS.md", "AGENTS.override.md"):
        path = write(root / name, "")
        assert loaded(codex, root) == {path}
    assert codex.cap(root).total == 99
    write(codex.folder / "config.toml", f"[projects.'{root}']\ntrust_level = 'untrusted'")
    assert not loaded(codex, root)


@pytest.mark.parametrize(("text", "name"), [("\n", "AGENTS.md"), ("Mine", "AGENTS.override.md")])
def test_the_users_override_wins_unless_blank(codex, text, name):
    write(codex.folder / "AGENTS.md", "")
    write(codex.folder / "AGENTS.override.md", text)
    [target] = codex.targets(None)
    assert target.path == codex.folder / name
    assert target.path in loaded(codex, None)
