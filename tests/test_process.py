"""One writer: starting, stopping, and who answers."""

import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from sayonce.api.server import serving
from world import CURSOR_FILE, eventually, read


def sayonce(*arguments, cwd=None):
    command = [sys.executable, "-m", "sayonce", *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def test_start_status_and_stop(world):
    assert world.json("status")["running"] is False
    started = world.json("start")
    try:
        state = world.json("status")
        assert (state["running"], state["pid"], state["url"]) == (
            True,
            started["pid"],
            started["url"],
        )
        assert world.json("start")["pid"] == started["pid"]
        second = sayonce("run")
        assert second.returncode == 1
        assert f"already running (process {started['pid']}" in second.stderr
    finally:
        assert "has stopped" in world.run("stop")
    assert world.json("status")["running"] is False
    assert "was not running" in world.run("stop")


def test_a_port_in_use_is_named_with_its_remedy(world, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setenv("SAYONCE_PORT", str(port))
        message = world.fail("start")
    assert f"Port {port} is in use" in message
    assert "SAYONCE_PORT" in message


def test_a_command_that_serves_itself_hands_over_to_the_daemon(world):
    with serving(world.paths) as held:
        assert held
        assert world.json("status")["running"] is False
        daemon = world.start()
        assert world.json("status")["pid"] == daemon.pid


def test_commands_at_the_same_time_without_a_daemon_all_count(world):
    shop = world.project()
    rules = [f"Never touch table number {number}." for number in range(4)]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda rule: sayonce("remember", rule, cwd=shop), rules))
    assert [result.stderr for result in results] == [""] * 4
    assert all(rule in read(shop / CURSOR_FILE) for rule in rules)


def test_a_killed_daemon_leaves_nothing_in_the_way(world):
    shop = world.project()
    world.claude(shop).types("From now on, always use pnpm")
    daemon = world.start()
    eventually(lambda: read(shop / CURSOR_FILE))
    daemon.kill()
    daemon.wait()
    assert world.json("status")["running"] is False
    assert world.json("search", "pnpm", cwd=shop)[0]["kind"] == "memory"


def test_our_data_is_its_owners_alone(world):
    world.run("token")
    for path in (world.paths.data, world.paths.token, world.paths.ledger):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_the_client_imports_nothing_heavy():
    heavy = "{'lancedb', 'fastembed', 'aiohttp', 'numpy', 'rich'}"
    code = f"import sys, sayonce.cli.main, sayonce.cli.search; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
