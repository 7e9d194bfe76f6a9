from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayonce.recall.dates import period
from sayonce.recall.query import Query, fold, holds, terms_of

NOW = datetime(2026, 3, 10, 12).timestamp()


@pytest.mark.parametrize(
    ("query", "first", "after"),
    [
        ("the outage on 3rd of March", (2026, 3, 3), (2026, 3, 4)),
        ("what broke on Dec 31, 2024", (2024, 12, 31), (2025, 1, 1)),
        ("the release in November", (2025, 11, 1), (2025, 12, 1)),
        ("logs of 2026-02-28", (2026, 2, 28), (2026, 3, 1)),
        ("what did we fix yesterday", (2026, 3, 9), (2026, 3, 10)),
    ],
)
def test_dates_in_a_query(query, first, after):
    assert period(query, NOW) == (datetime(*first).timestamp(), datetime(*after).timestamp())


@pytest.mark.parametrize("query", ["it may fail", "31 February", "0000-00-00", "in market"])
def test_what_is_no_date(query):
    assert period(query, NOW) is None


@pytest.mark.parametrize(
    ("word", "text", "held"),
    [
        ("retries", "one retry", True),
        ("tries", "try it", True),
        ("running", "it runs", True),
        ("id", "getUserIdFast", True),
        ("id", "an idea", False),
        ("port", "the report", False),
        ("429", "14290", False),
    ],
)
def test_a_term_is_held_by_a_word_or_a_part_of_a_name(word, text, held):
    assert holds(terms_of(word)[0], text, fold(text)) is held


@given(st.text(), st.text(), st.integers(0, 60))
def test_an_excerpt_is_a_short_stretch_of_the_text(query, text, times):
    whole = (text + query) * times
    excerpt = Query(query).excerpt(whole)
    assert len(excerpt) <= 322
    assert excerpt.strip("…") in whole
