import os
import runpy
from pathlib import Path

import numpy as np
import pytest

from sayonce.curate.language.head import WEIGHTS, likely_statements
from sayonce.curate.language.statement import Exchange
from sayonce.store.embedder import Embedder
from sayonce_config.settings import Model

NOW = Exchange(1_700_000_000)
SCRIPT = Path(__file__).parents[3] / "scripts" / "train_head.py"


@pytest.fixture(params=["words", "vectors"])
def embed(request):
    if request.param == "words":
        return None
    embedder = Embedder(Model(), Path(os.environ["SAYONCE_MODEL_DIR"]))
    if not embedder.load(download=True):
        pytest.skip(embedder.fault)
    return embedder.embed


def test_plain_standing_instructions_are_candidates(embed):
    typed = [
        "use uv, not pip",
        "we use tabs here",
        "don't add comments to the code",
        "no, use gradle instead of maven",
        "we use biome for formatting",
        "Don't use lodash.",
        "don't put SQL in the views",
        "stop writing docstrings",
        "I prefer dataclasses over dicts",
        "tests go in the checks folder",
        "no semicolons please",
        "use ruff for linting",
        "Can you stop adding emojis?",
        "All handlers must validate their input.",
        "run the tests with tox, not pytest",
        "use the Result type for errors instead of exceptions",
        "Keep commit messages under 60 characters.",
        "please don't mock the database in tests",
    ]
    assert [text for text in typed if not likely_statements(text, NOW, embed)] == []


def test_requests_for_the_task_at_hand_are_not(embed):
    typed = [
        "run the tests",
        "commit and push",
        "continue",
        "please run all the tests again",
        "commit with a good message",
        "push to origin",
        "update the docs",
        "make sure the tests pass",
        "fix the lint errors",
        "add tests",
        "write the tests",
        "go on",
        "looks good, ship it",
        "try again",
        "no",
        "yes do it",
        "use option 2",
        "don't write code yet",
        "don't commit",
        "don't change anything",
        "what does this do?",
        "explain this code",
        "the build is failing",
        "add a logout button to the header",
        "use tabs for this task only",
        "use the token [REDACTED], not the old one",
        "```\nuse uv, not pip\n```",
    ]
    for exchange in (NOW, Exchange(0, rejected=True)):
        assert [text for text in typed if likely_statements(text, exchange, embed)] == []


def test_a_sure_statement_is_not_offered_again(embed):
    [found] = likely_statements("Always use pnpm. We use tabs here. Fix the test.", NOW, embed)
    assert (found.text, found.sure) == ("We use tabs here.", False)
    assert 0.5 <= found.score <= 1


def test_a_statement_that_leans_on_the_exchange_says_so(embed):
    for typed in ("Don't do that again.", "never do this again", "From now on, do it like this."):
        [found] = likely_statements(typed, NOW, embed)
        assert not found.alone


def test_the_exchange_moves_the_score():
    exchanges = [Exchange(0, previous="Which one?"), NOW, Exchange(0, rejected=True)]
    answer, plain, feedback = (
        likely_statements("use uv, not pip", one, None)[0].score for one in exchanges
    )
    assert answer < plain < feedback


def test_a_script_offers_nothing():
    assert likely_statements("use uv, not pip", Exchange(0, scripted=True), None) == []


def test_only_promising_sentences_are_embedded_and_another_model_is_ignored():
    asked = []

    def other_model(texts):
        asked.extend(texts)
        return np.ones((len(texts), 8))

    typed = "The build is still failing. We use tabs here. Run the tests."
    assert likely_statements(typed, NOW, other_model) == likely_statements(typed, NOW, None)
    assert asked == ["We use tabs here."]


def test_the_shipped_weights_come_from_the_examples(embed):
    rebuilt = runpy.run_path(str(SCRIPT))["train"](embed)
    with np.load(WEIGHTS) as shipped:
        # Vectors from an int8 model differ a little between processors.
        name, margin = ("full", 0.5) if embed else ("plain", 0.01)
        assert np.allclose(shipped[name], rebuilt, atol=margin), "run scripts/train_head.py"
