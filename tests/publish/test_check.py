import json

import pytest

from world import git, snapshot

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def block(*rules):
    lines = "".join(f"- {rule}\n" for rule in rules)
    return f"<!-- sayonce:begin -->\n{lines}<!-- sayonce:end -->\n"


def problems(world, shop):
    result = world.attempt("check", "--json", cwd=shop)
    found = json.loads(result.stdout)["problems"]
    assert result.exit_code == bool(found)
    assert SECRET not in result.output
    return [(each["path"], each["line"], each["kind"]) for each in found]


def test_sound_blocks_pass_and_nothing_is_stored(world):
    rules = (
        "Use Node.js and/or `application/json`; see https://example.com/a/b.html.",
        "Serve `dist/app.js` after `src/app.py` has run.",
        "Never create `src/utils.py`.",
    )
    shop = world.project(
        files={
            "CLAUDE.md": "- Keep prices in cents.\n\n" + block(*rules),
            "AGENTS.md": block(*rules, "Keep prices in cents."),
            "src/app.py": "",
            ".gitignore": "dist/\n",
        }
    )
    before = snapshot(world.home)
    assert problems(world, shop) == []
    assert snapshot(world.home) == before


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"CLAUDE.md": block("Use pnpm.", "Use tabs."), "AGENTS.md": block("Use pnpm.")},
            ("CLAUDE.md", 3, "disagreement"),
        ),
        ({"CLAUDE.md": block(*(f"Rule {n}." for n in range(100)))}, ("CLAUDE.md", 1, "cap")),
        ({"AGENTS.md": "x" * 32_760 + "\n" + block("Use pnpm.")}, ("AGENTS.md", 1, "cap")),
        ({"CLAUDE.md": block(f"Deploy with {SECRET}.")}, ("CLAUDE.md", 2, "secret")),
        ({"CLAUDE.md": block("Run `scripts/deploy.sh` first.")}, ("CLAUDE.md", 2, "path")),
        ({"CLAUDE.md": block("Use pnpm.") * 2}, ("CLAUDE.md", 1, "markers")),
    ],
)
def test_each_fault_fails_with_its_file_and_line(world, files, expected):
    assert problems(world, world.project(files=files)) == [expected]


def test_a_bare_name_counts_once_git_shows_that_it_was_there(world):
    shop = world.project(files={"CLAUDE.md": block("Run build.sh first."), "build.sh": ""})
    assert problems(world, shop) == []
    git(shop, "rm", "-q", "build.sh")
    assert problems(world, shop) == [("CLAUDE.md", 2, "path")]
