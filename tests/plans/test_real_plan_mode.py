"""A plan made in the real Claude Code reaches the real Gemini CLI, both on a mock model."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from world import eventually, git, read

PLAN = "# Add refunds\n\n- [x] Add the model\n- [ ] Add the QUOKKA route\n"


@pytest.mark.skipif("SAYONCE_TEST_REAL_CLIENTS" not in os.environ, reason="runs real assistants")
def test_the_next_step_and_the_handoff_reach_another_tool(world, shared):
    world.install(".gemini")
    shop, log = world.project(), world.home.parent / "requests.jsonl"

    def requests_of(client, *arguments):
        places = ["--home", world.home, "--cwd", shop, "--requests", log, "--timeout", "300"]
        subprocess.run(
            [shared / "clients/real-client", "run", client, *places, *arguments], check=True
        )
        return log.read_text()

    world.run("connect", "--yes")
    world.start()
    planning = "--arg=--permission-mode=plan"
    first = requests_of("claude", planning, "Plan refunds")
    source = Path(re.search(rf"{re.escape(str(world.home))}/\.claude/plans/[\w-]+\.md", first)[0])
    call = json.dumps({"file_path": str(source), "content": PLAN})
    requests_of("claude", planning, "--continue", "--call-tool", "Write", call, "Write it down")
    eventually(lambda: read(shop / "plans/add-refunds.md") == PLAN)
    source.unlink()

    prompt = requests_of("gemini", "Carry on")
    assert "Next step: Add the QUOKKA route" in prompt
    assert "Wrote the plan: Add refunds" in prompt
    assert read(shop / "plans/add-refunds.md") == PLAN
    assert git(shop, "status", "--porcelain") == ""
