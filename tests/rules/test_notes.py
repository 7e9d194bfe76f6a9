import pytest

from sayonce_adapters.rules.notes import standing_instructions


def texts(text):
    return [rule.text for rule in standing_instructions(text)]


def topic(kind, description, body):
    return f"---\ndescription: {description}\nmetadata:\n  type: {kind}\n---\n\n{body}\n"


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        (
            "**Rule:** Never mock:\n- the clock\n\n**Why:** It hid a bug.",
            "Never mock:\n- the clock",
        ),
        ("Run the linter first.\n**Why:** CI is slow.", "Run the linter first."),
        ("The deploy failed twice, never finishing.", "Keep deploys small"),
    ],
)
def test_feedback_gives_one_rule(body, wanted):
    assert texts(topic("feedback", "Keep deploys small", body)) == [wanted]


def test_project_notes_give_none():
    assert texts(topic("project", "Freeze", "Do not merge the parser branch.")) == []


def test_an_index_gives_only_its_own_standing_lines():
    text = """# Memory
- [Pushing](feedback_push.md) — Never push on Fridays
- Always seed the database before the browser tests.
- The importer never finished on the large file.
- Don't touch the exporter for now.

## Next steps
- Avoid the second query in the report.
"""
    assert texts(text) == ["Always seed the database before the browser tests."]
