import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayonce_adapters.rules.parse import parse_rules
from sayonce_adapters.rules.rule import Rule
from sayonce_config.text import read_text

LONG_CODE = "```py\n" + "x = 1\n" * 30 + "```"


def texts(text):
    return [rule.text for rule in parse_rules(text)]


def test_a_rule_knows_its_line_and_context():
    text = "---\nglobs: *.py\n---\n# Shop\n\n## 2. 🐍 Python Rules\n### General\n- Use **uv**.\n"
    assert parse_rules(text) == [Rule("Use uv.", 8, "Python")]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("## Don't\n### Styling\n- Use floats", ["Don't > Styling: Use floats"]),
        ("## ❌ Habits\n- Global state", ["Avoid: Habits: Global state"]),
        ("Never:\n- force-push\n- skip hooks", ["Never:\n- force-push\n- skip hooks"]),
        ("Follow these rules:\n- Use tabs\n- Pin versions", ["Use tabs", "Pin versions"]),
        ("- Log once\n    * at the edge\n- Use tabs", ["Log once\n- at the edge", "Use tabs"]),
        ("Test with:\n\n    make check", ["Test with: `make check`"]),
        ("Set up with:\n```sh\nmake\nmake db\n```", ["Set up with:\n```sh\nmake\nmake db\n```"]),
        ("## Release steps\n1. Tag\n2. Push", ["Release steps: In this order:\n1. Tag\n2. Push"]),
        ("## Rules\n1. Use tabs\n2. Pin versions", ["Use tabs", "Pin versions"]),
        ("Keep every handler\nshort and pure.", ["Keep every handler short and pure."]),
        ("- Keep every handler\n  short", ["Keep every handler short"]),
        ("Pin versions.\n\nThis keeps builds alike.", ["Pin versions. This keeps builds alike."]),
        ("- Skip **/*.js and **/*.map in `a**b**`", ["Skip **/*.js and **/*.map in `a**b**`"]),
        (f"Use fixtures. Like this:\n{LONG_CODE}", ["Use fixtures."]),
        ("| Command | Purpose |\n|-|-|\n| `make db` | Seed |", ["`make db` — Seed"]),
        ("| Don't | Do |\n|-|-|\n| `var` | `let` |", ["Don't: `var` — Do: `let`"]),
        ("```sh\nmake db  # seed\n```", ["`make db` — seed"]),
        ("## Never commit to main\n## Other", ["Never commit to main"]),
        ("Naming\n• Use nouns\nErrors\n• Fail early", ["Naming: Use nouns", "Errors: Fail early"]),
        (
            "Be brief.\n\n    Naming\n    - Use nouns\n    - Be exact",
            ["Be brief.", "Naming: Use nouns", "Naming: Be exact"],
        ),
        ("- No comments\n- Except for hacks", ["No comments\n- Except for hacks"]),
        ("Keep PRs small. Use the `pr` skill for them.", ["Keep PRs small."]),
        ("<testing>\n- Use real files\n</testing>", ["Testing: Use real files"]),
        ("> [!NOTE]\n> Use tabs.", ["Use tabs."]),
        ("## 测试\n- 提交前必须运行\n  所有测试。", ["测试: 提交前必须运行所有测试。"]),
        ("You are an expert in Go. Always wrap errors.", ["Always wrap errors."]),
        (
            '<rule>\nname: a\nactions:\n  - type: b\n    message: "Be brief."\n</rule>',
            ["Be brief."],
        ),
    ],
)
def test_rules_stand_alone(text, wanted):
    assert texts(text) == wanted


@pytest.mark.parametrize(
    "rules",
    [
        ["Use tabs", "Pin versions"],
        ["use tabs", "pin versions"],
        ["Usa tabs.", "Fija las versiones."],
    ],
)
def test_plain_text_and_json_equal_markdown(rules):
    assert texts("\n".join(f"- {rule}" for rule in rules)) == rules
    assert texts("\n".join(rules)) == rules
    document = json.dumps({"description": "House style", "rules": rules})
    for form in ("{}", "// ours\n{}", "```json\n{}\n```"):
        assert texts(form.format(document)) == rules
    assert (
        texts(json.dumps([{"id": 1, "description": rule} for rule in rules])[:-1] + ",]") == rules
    )


@pytest.mark.parametrize(
    "text",
    [
        "This file provides guidance to Claude Code when working here.",
        "You are a senior Rust engineer.",
        "- Track work with TodoWrite",
        "- Run /review before merging",
        "- A PostToolUse hook formats each edit",
        "See [AGENTS.md](./AGENTS.md).",
        "@docs/a.md\n@docs/b.md",
        "../AGENTS.md",
        "[![build](https://example.com/b.svg)](https://example.com)",
        "- [Setup](#setup)\n- [Style](#style)",
        "Folders:\n```\nsrc/\n├── a.py\n```",
        '{\n  "name": "shop",\n  "private": true\n}',
        "<!-- Use\nspaces -->",
        "<!-- BEGIN TRACKER v:2 -->\n- File tickets\n<!-- END TRACKER -->",
        "<!-- kit:auto:start -->\n- File tickets\n<!-- kit:auto:end -->",
        "<laravel-boost-guidelines>\n- Use artisan\n</laravel-boost-guidelines>",
        "<!-- sayonce:begin -->\n- Use pnpm\n<!-- sayonce:end -->",
        "- Find more with `sayonce search QUERY`.",
        "<<<<<<< HEAD\n- Use npm\n=======\n- Use yarn\n>>>>>>> other",
    ],
)
def test_what_does_not_travel_costs_only_itself(text):
    assert texts(f"Be brief.\n\n{text}\n\nPin versions.") == ["Be brief.", "Pin versions."]


@pytest.mark.parametrize(
    "rule",
    [
        "Claude, always answer in French.",
        "Call the Claude API only from `llm.py`.",
        "Every PreToolUse handler in `src/hooks` must return JSON.",
        "Use /api/v2 for new endpoints.",
        "You are not allowed to edit migrations.",
        "Keep `<!-- sayonce:begin -->` on its own line.",
    ],
)
def test_what_only_resembles_it_travels(rule):
    assert texts(f"- {rule}\n- Be brief.") == [rule, "Be brief."]


def test_our_block_without_an_end_runs_to_the_end():
    assert texts("Be brief.\n<!-- sayonce:begin -->\n- Use pnpm") == ["Be brief."]


def test_a_generated_file_belongs_to_its_program():
    assert texts("<!-- Generated by rulegen. Do not edit. -->\n# Rules\n- Use pnpm") == []
    assert texts("- Never edit files generated by protoc.") != []


def test_an_overview_is_no_instruction():
    rules = parse_rules("## Overview\nThe shop sells tea.\n## Style\n- Short names")
    assert [rule.instruction for rule in rules] == [False, True]


@pytest.mark.parametrize("unit", ["- ", "> ", "[", '{"a":', "1. "])
def test_deep_nesting_is_survived(unit):
    assert texts("Be brief.\n\n" + unit * 5000)[0] == "Be brief."
    assert texts(unit * 5000) == []


PIECES = ["\n", "\n\n", "- ", "1. ", "  ", "# ", "```", "|", "|-|", "Never:", "Use it", "**", "---"]


@given(st.lists(st.sampled_from([*PIECES, "<a>", "<!--", "-->", "\\", "\t", "語"]), max_size=30))
def test_any_text_gives_whole_rules(pieces):
    text = "".join(pieces)
    for rule in parse_rules(text):
        assert rule.body.strip()
        assert 1 <= rule.line <= text.count("\n") + 1


def test_real_files_give_closed_code_and_no_comments(shared):
    paths = (shared / "data" / "corpus" / "rules").iterdir()
    rules = [rule for path in paths for rule in parse_rules(read_text(path))]
    assert rules
    for rule in rules:
        assert sum(line.strip().startswith("```") for line in rule.body.split("\n")) % 2 == 0
        assert not rule.body.startswith("<!--")
