"""An engine that has changed is noticed, and references that favour one for a while are not."""

import pytest

from tests.training.made_up import as_post_edits, as_scores, corpus_of, led_by, make_rows
from training.settings import Settings
from training.targets.drift import count_outdated

WORDS = sorted({word for row in make_rows(100) for word in row["reference"][:-1].split()})


def with_habit(rows, words):
    """smt always leaves these words out."""
    return [
        row | {"smt": " ".join(w for w in row["smt"][:-1].split() if w not in words) + "."}
        for row in rows
    ]


OLD = with_habit(led_by("rbmt", 300), WORDS[:12])
NEW = with_habit(led_by("smt", 200, seed=4), WORDS[-12:])


@pytest.fixture
def outdated(tmp_path):
    def outdated(rows, by_scores=False, suspected=()):
        examples = corpus_of(tmp_path, rows).examples
        settings = Settings(metric="score" if by_scores else "bleu")
        return count_outdated(examples, settings, suspected)

    return outdated


def test_a_change_is_found_in_new_sources_and_from_scores(outdated):
    assert outdated(OLD + NEW) == pytest.approx(300, abs=5)
    assert outdated(as_scores(OLD + NEW), by_scores=True) == 300


def test_a_change_is_found_in_sources_that_are_translated_again(outdated):
    again = [row | {"smt": row["reference"]} for row in OLD[:100]]
    assert outdated(OLD + again) == 300


def test_of_two_changes_the_last_counts(outdated):
    rows = as_scores(OLD + NEW + with_habit(led_by("smt", 150, seed=5), WORDS[20:32]))
    rows[500:] = [row | {"smt_score": 95} for row in rows[500:]]
    assert outdated(rows, by_scores=True) == 500


def test_references_that_favour_an_engine_are_no_change(outdated):
    edited = [row | {"reference": row["smt"]} for row in OLD[150:]]
    assert outdated(OLD[:150] + edited, suspected=[150]) == 0


def test_showing_another_engine_is_no_change(outdated):
    rows = make_rows(300)
    assert outdated(as_post_edits(rows[:150], "rbmt") + as_post_edits(rows[150:], "smt")) == 0


def test_a_smaller_jump_will_do_where_the_deployed_models_rows_end(outdated):
    rows = as_scores(OLD + NEW, low=0, high=0)
    for at, row in enumerate(rows):
        row["smt_score"] = (-1) ** at + 0.45 * (at >= 300)
    assert [outdated(rows, True, suspected) for suspected in ((), [300])] == [0, 300]
