"""A model that loses its cross-validation is not published, and the verdict says what is."""

from dataclasses import replace

import numpy as np
import pytest

from selector import Selector
from tests.training.made_up import accuracy, chosen, led_by, make_rows
from training.evaluation import cross_validation

ROWS, UNSEEN = make_rows(80), make_rows(60, seed=1)


@pytest.fixture
def losing(monkeypatch):
    """Every fold chooses the other engine than it should."""
    real = cross_validation.run_fold

    def contrary(*arguments):
        found = real(*arguments)
        return replace(found, engine=1 - found.engine, row_by_row=1 - found.row_by_row)

    monkeypatch.setattr(cross_validation, "run_fold", contrary)


def test_the_fallback_is_the_general_model_leaning_to_the_best_engine(train, model, losing):
    done = train(ROWS)
    manifest = Selector.load(model).manifest
    assert "this is the general model" in done.out
    assert "selector gains" not in done.out
    assert manifest.measured["gain"] == 0
    bias = dict(zip(manifest.engines, manifest.ranker.engine_bias, strict=True))
    assert max(bias, key=bias.get) == manifest.measured["best_engine"]
    assert accuracy(model, UNSEEN) > 0.7
    assert 0 < next(Selector.load(model).choose_many(UNSEEN)).quality < 1


def test_if_that_loses_too_the_best_engine_is_taken(train, model, losing):
    # The references keep the copied words, which the general model holds against an output.
    rows = [
        row | {"smt": row["source"].rsplit(maxsplit=2)[0] + " " + row["smt"][-12:]} for row in ROWS
    ]
    rows = [
        row | {"reference": "Nu " + row["smt" if at % 3 else "rbmt"]} for at, row in enumerate(rows)
    ]
    done = train(rows, "--force")
    assert "always takes smt" in done.out
    assert set(chosen(model, UNSEEN)) == {"smt"}


@pytest.mark.parametrize(("count", "is_kept"), [(1, True), (30, False)])
def test_only_a_clear_loss_to_consistency_costs_a_model_that_gains_row_by_row(
    train, monkeypatch, count, is_kept
):
    """Each document sticks to the best engine, but for `count` rows that go wrong."""
    real = cross_validation.run_fold

    def swayed(data, *arguments):
        found, best = real(data, *arguments), data.target.ranking[0]
        wrong = np.flatnonzero(data.target.utility.argmax(axis=1) == best)[:count]
        return replace(found, engine=np.where(np.isin(found.rows, wrong), 1 - best, best))

    monkeypatch.setattr(cross_validation, "run_fold", swayed)
    out = train(ROWS).out
    assert ("selector gains -" in out, "general model," in out) == (is_kept, not is_kept)


def test_the_papers_preset_has_no_fallback(train, model, losing):
    assert "selector gains -" in train(ROWS, "--preset", "paper").out
    assert Selector.load(model).manifest.ranker.penalties == {}


def test_hidden_post_edits_do_not_make_their_engine_the_fallback(train, model):
    def wrong(text, places):
        words = text[:-1].split()
        return " ".join("dox" if at in places else word for at, word in enumerate(words)) + "."

    rows = led_by("smt", 240)
    for at, row in enumerate(rows):  # smt is a little better, except where rbmt was edited.
        right = row["reference"]
        row |= {"rbmt": wrong(right, (0, 1, 3)), "smt": wrong(right, (0, 6))}
        row["reference"] = row["rbmt"] if 90 <= at < 150 else right
    done = train(rows, "--force")
    assert "gain over rbmt" in done.out
    assert "That leaves out" in done.out
    assert chosen(model, rows[:60]).count("smt") > 45
