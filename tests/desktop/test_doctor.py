"""`doctor` fails for what is broken, and only for that."""

import json

from sayonce.desktop import checks
from world import read, snapshot, write


def faults(world):
    result = world.attempt("doctor", "--json")
    found = json.loads(result.stdout)["checks"]
    assert all(check["remedy"] for check in found if check["level"] != "ok")
    broken = {c["name"]: f"{c['message']} {c['remedy']}" for c in found if c["level"] == "fault"}
    assert result.exit_code == bool(broken)
    return broken


def test_steps_not_taken_are_no_faults(world):
    assert faults(world) == {}
    output = world.run("doctor")
    assert "sayonce service install" in output
    assert "sayonce connect" in output


def test_doctor_reads_but_writes_in_no_project(world):
    shop = world.project()
    world.claude(shop).types("From now on, always use pnpm")
    before = snapshot(shop)
    found = [check["message"] for check in world.json("doctor")["checks"]]
    assert "1 session read" in found
    assert not any(message.startswith("0 needed") for message in found)
    assert snapshot(shop) == before


def test_a_daemon_that_has_died_is_a_fault_and_a_stopped_one_is_not(world, manager):
    world.run("service", "install")
    manager.behave("")
    assert "sayonce start" in faults(world)["Daemon"]
    world.run("stop")
    assert faults(world) == {}


def test_a_login_entry_for_a_python_that_has_moved(world):
    unit = world.home / world.json("service", "install")["files"][0]
    write(unit, read(unit).replace("ExecStart=", "ExecStart=/gone"))
    assert "sayonce service install" in faults(world)["Service"]
    world.run("service", "install")
    assert faults(world) == {}


def test_broken_settings(world):
    world.configure("[slice]\nmax_line = 50\n")
    assert "slice.max_lines" in faults(world)["Settings"]


def test_a_damaged_ledger(world):
    write(world.paths.ledger, "not a database" * 100)
    assert "sayonce backup restore" in faults(world)["Store"]


def test_a_missing_model_a_changed_format_and_a_broken_tool_file(world):
    world.configure(f'[model]\nname = "{world.home}/no-model"\n')
    world.claude(world.project()).hears("Nobody typed anything here.")
    write(world.home / ".cursor/mcp.json", "{ broken")
    world.run("sync")
    found = faults(world)
    assert "model.name" in found["Model"]
    assert "format drift" in found["Claude Code"]
    assert "mcp.json" in found["Cursor"]


def test_the_watch_limit():
    levels = [checks.watches(needed, 8192).level for needed in (100, 5000, 9000)]
    assert levels == ["ok", "note", "fault"]
    assert "max_user_watches=524288" in checks.watches(9000, 8192).remedy
    assert checks.watches(9000, None).level == "ok"
