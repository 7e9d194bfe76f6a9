"""Forms that are rules only in some company, each beside its look-alikes."""

import pytest

from sayonce.curate.language.head import likely_statements
from sayonce.curate.language.markers import marked_statements
from sayonce.curate.language.statement import Exchange

NOW = Exchange(1_700_000_000)


def lines(text, exchange=NOW):
    return [one.text for one in marked_statements(text, exchange)]


@pytest.mark.parametrize(
    "typed",
    [
        "I want to use composition as much as possible.",
        "I'd like to use the standard library whenever possible.",
        "We should be using type hints wherever we can.",
        "When writing tests, use factories.",
        "When you write tests, don't use mocks.",
        "I generally avoid inheritance.",
        "All new code must have type hints.",
        "Every commit message should start with a ticket number.",
        "Lodash is forbidden in this codebase.",
    ],
)
def test_a_norm_is_a_rule_unless_the_turn_asks_for_work(typed):
    assert lines(typed) == lines(f"Thanks, that works. {typed}") == [typed]
    assert lines(typed, Exchange(0, scripted=True)) == []
    for task in ("Port the parser to Rust.", "Split up utils.", "Could you look at billing?"):
        assert lines(f"{task} {typed}") == lines(f"{typed} {task}") == []
        assert typed in [one.text for one in likely_statements(f"{task} {typed}", NOW, None)]
    assert lines(f"Port the parser. From now on, {typed}") != []


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("Update CLAUDE.md to say that we never use classes", "We never use classes."),
        ("add to AGENTS.md: always run make check", "Always run make check."),
        ("Could you put in GEMINI.md that we always squash?", "We always squash."),
        ("The convention here is to sort imports", "The convention here is to sort imports."),
        ("we always run `make` before a merge", "We always run `make` before a merge."),
        ("that looks better.always use uv", "Always use uv."),
        ("always vendor dependencies", "Always vendor dependencies."),
    ],
)
def test_further_markers(typed, line):
    assert lines(typed) == [line]


LOOK_ALIKES = """\
Always green tests
always flaky tests on CI
always merge conflicts with this branch
Always build errors after I pull
we always force a reload
we always run `sync` and it hangs
make sure we always write the header row
Use generics where possible.
I want to use cached responses as much as possible
I want to use light colours as much as possible
I want to use the existing fixtures as much as possible
I want to use hard-coded values as much as possible so the demo works
I want to avoid touching tests as much as possible
we should use lambdas where possible, rewrite handler two
we should use generics where possible?
If we go with plan B we should use generics where possible
we should avoid downtime at all costs
when you write tests, cover the empty cart too
when writing tests, use Alice and Bob as names
when you write code, use functions from helpers.py
When adding comments, notify the author of the post
I generally prefer blue
I generally avoid mocks but make an exception
all new comments should appear at the top
all new classes should have a teacher
All new tests must pass before you stop
All code should be in one file
all commit messages should be in the changelog
every commit message should include WIP until we are done
My account is banned in this repo
the rule here is that orders over 50 ship free
the convention here is unclear to me
In the future I want you to add dark mode
use port 3001 next time
don't close the connection ever
update README.md to say that we never store passwords
update CLAUDE.md to say that we never finished the migration
update AGENTS.md to always list the newest release first
Update the firewall rules to always allow port 443
add a firewall rule to never allow port 23
for the last time, use port 8080
keep in mind I'm on vacation next week
like I said, don't change the public API
I hate flaky tests
"""


@pytest.mark.parametrize("typed", LOOK_ALIKES.splitlines())
def test_remarks_specifications_and_advice_on_one_task_are_not_rules(typed):
    assert lines(typed) == []
