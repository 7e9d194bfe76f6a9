import pytest

from sayonce.curate import inbox, saves
from sayonce.store import memories

RULE = "don't use default exports"


def test_a_candidate_is_published_once_said_in_a_second_session(story, world):
    session = story.says(RULE)
    session.types(RULE)
    story.sync()
    assert story.memory("exports").state == "candidate"
    assert not story.published("default exports")
    story.says("No default exports please")
    assert story.published("default exports")
    kept = story.memory("exports", "active")
    assert len({each.session for each in memories.evidence_of(story.context.ledger, kept.id)}) == 2
    assert world.memories("candidate") == []


def test_a_fork_is_no_repeat(story, world):
    at = world.clock()
    for _ in range(2):
        world.claude(story.root).types(RULE, at=at)
    story.sync()
    assert story.memory("exports").state == "candidate"


def test_a_request_that_is_sent_again_is_no_repeat(story):
    for ending in ("", " Thanks."):
        story.says(
            f"Move the basket totals into their own module. Don't use default exports.{ending}"
        )
    assert story.memory("exports").state == "candidate"


def test_borrowed_words_are_no_repeat(story, world):
    story.says(RULE)
    story.context.ledger.execute("UPDATE turns SET borrowed = 1")
    story.says(RULE)
    assert story.memory("exports").state == "candidate"


@pytest.mark.parametrize(
    "text",
    ["don't do that again", "run the tests", "make sure all tests pass", "don't change anything"],
)
def test_chores_and_words_that_point_back_are_never_promoted(story, world, text):
    for _ in range(3):
        story.says(text)
    assert world.memories() == []


def test_an_assistants_save_is_no_repeat(story, world):
    story.says(RULE)
    saves.save(story.context, story.memory("exports").project, "No default exports.", "made up")
    story.sync()
    assert world.memories() == []


def test_a_candidate_ages_out_but_a_later_repeat_still_counts(story):
    story.says(RULE)
    story.waits(29)
    assert story.memory("exports").state == "candidate"
    story.waits(2)
    assert story.memory("exports").state == "expired"
    assert inbox.offers(story.context, None) == []
    story.says(RULE)
    assert story.published("default exports")


def test_a_rejected_candidate_never_returns_in_any_words(story, world):
    story.says(RULE)
    inbox.reject(story.context, story.memory("exports"))
    for text in (RULE, "No default exports please", "Never use default exports."):
        story.says(text)
    assert world.memories() == world.memories("candidate") == []


def test_sayings_from_before_a_reversal_do_not_bring_the_rule_back(story, world):
    story.says("From now on use pnpm.")
    story.says("we use npm", days_ago=3)
    story.says("we use npm", days_ago=2)
    assert world.memories() == ["Use pnpm."]
    story.says("we use npm")
    assert world.memories() == ["Use pnpm."]
    story.says("we use npm")
    assert world.memories() == ["We use npm."]
