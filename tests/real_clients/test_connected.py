"""Set up by `connect` alone, an assistant is briefed, and recalls and saves through MCP."""

import pytest

from world import eventually, read

TOOLS = {"claude": "mcp__sayonce__{}", "codex": "mcp__sayonce.{}", "gemini": "mcp_sayonce_{}"}
RULE = "We name feature flags after birds."


@pytest.mark.parametrize("client", TOOLS)
def test_it_is_briefed_finds_a_memory_and_saves_a_rule(world, assistant, trust_hook, client):
    world.install(".codex", ".gemini")
    shop = world.project()
    earlier = world.claude(shop).types("Why does the invoice export stall?")
    earlier.hears("I took a look.").types("And in staging?").hears("The port was shut: QUOKKA-17.")
    earlier.types(RULE).hears("You are welcome.")
    world.run("connect", "--yes")
    trust_hook()
    world.start()
    assert world.json("list", cwd=shop) == []  # the wording alone does not make it a rule

    first, *_, last = assistant(
        client,
        shop,
        "Save what I said about the flags",
        (TOOLS[client].format("search"), {"query": "staging port shut"}),
        (TOOLS[client].format("remember"), {"text": RULE, "quote": RULE}),
    )

    assert "Why does the invoice export stall?" in first
    assert "QUOKKA-17" not in first
    assert "QUOKKA-17" in last
    eventually(lambda: RULE in read(shop / "AGENTS.md") and RULE in read(shop / "GEMINI.md"))
    assert [each["text"] for each in world.json("list", cwd=shop)] == [RULE]
