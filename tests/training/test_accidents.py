"""Ordinary accidents in the data neither spoil a model nor pass without a word."""

import re

import numpy as np
import pytest

from selector import Selector
from tests.training.made_up import accuracy, as_post_edits, as_scores, chosen, led_by, make_rows
from training.corpus.outliers import is_wild

ROWS, UNSEEN = make_rows(80), make_rows(60, seed=1)


def manifest(model):
    return Selector.load(model).manifest


@pytest.mark.parametrize("engines", [("rbmt", "smt"), ("rbmt", "smt", "third")])
@pytest.mark.parametrize("teacher", [list, as_scores])
def test_an_outage_says_nothing_against_an_engine(train, model, engines, teacher):
    def taught(rows):
        return as_scores(rows, engines) if teacher is as_scores else rows

    rows = make_rows(80, 3, engines, good=["smt"], fault="swap")
    outage = [row | {"smt": ""} for row in make_rows(300, 4, engines, good=["rbmt"], fault="swap")]
    outage = outage if len(engines) == 2 else [row | {"third": row["rbmt"]} for row in outage]
    train(taught(rows), "--engines", ",".join(engines))
    done = train(taught(rows + outage), "--features", "record")
    assert "300 empty" in done.out
    assert done.status == 0
    assert manifest(model).ranking[0] == "smt"
    assert chosen(model, make_rows(60, 5, engines, ["smt"], "swap")).count("smt") > 55


@pytest.mark.parametrize("column", ["reference", "post_edit"])
@pytest.mark.parametrize("spell", [str, lambda text: text.capitalize().replace(".", " .")])
def test_untranslated_references_are_skipped_and_counted(deployed, train, model, column, spell):
    copied = [
        row | {"reference": "", column: spell(row["source"])} for row in make_rows(70, seed=2)
    ]
    done = train(ROWS + copied)
    assert re.search("Skipped 70 translations: .* untranslated .*line 82", done.err)
    assert manifest(model).data["references"] == 80
    assert manifest(model).data["post-edits"] == 0


def test_a_name_that_an_engine_kept_too_is_no_untranslated_reference(deployed, train):
    name = dict.fromkeys(("source", "smt", "reference"), "Visual Studio") | {"rbmt": "Seen study"}
    assert "Skipped" not in train([*ROWS, name]).err


@pytest.mark.parametrize("score", [-999, 9999, 1e39])
def test_one_wild_score_is_named_and_left_out(train, model, recwarn, score):
    rows = as_scores(ROWS)
    rows[16] |= {"smt_score": score}
    done = train(rows)
    assert re.search(rf"far off the scale .*{re.escape(f'{score:g}')} at .*line 18", done.err)
    assert accuracy(model, UNSEEN) > 0.9
    assert all(20 <= each.quality <= 80 for each in Selector.load(model).choose_many(UNSEEN))
    assert not [each for each in recwarn if each.category is RuntimeWarning]


@pytest.mark.parametrize(
    ("values", "wild"),
    [
        ([0] * 90 + [1] * 10, [99]),
        ([1, 2, 3, 4, 5] * 20, [-99] * 5 + [999]),
        ([0] * 80 + [-0.1] * 8 + [-1] * 6 + [-5, -5, -6, -10, -25], [-999]),
        ([0] * 80 + [-0.1] * 8 + [-1] * 6 + [-5, -5, -6, -10, -25], []),
        (np.linspace(0, 1, 100), [85]),
        (np.random.default_rng(0).lognormal(size=1000), []),
        ([7] * 10, [1e39]),
    ],
)
def test_a_long_tail_is_not_wild_and_a_value_beyond_a_gap_is(values, wild):
    values = np.array([*values, np.nan, *wild])
    assert values[is_wild(values)].tolist() == wild


def test_one_wild_signal_does_not_hide_the_others(one_fold, train, model):
    def with_signal(rows):
        return [r | {f"{e}_signal_qe": int(e == r["good"]) for e in ("rbmt", "smt")} for r in rows]

    rows = with_signal(make_rows(80, fault="swap"))
    rows[5] |= {"smt_signal_qe": -9999}
    train(rows)
    assert accuracy(model, with_signal(make_rows(60, seed=1, fault="swap"))) > 0.9


def test_one_tiny_propensity_does_not_outweigh_the_other_rows(train, model):
    rows = led_by("smt", 200)
    edits = as_post_edits(rows[:100], "rbmt", propensity=0.5)
    edits += as_post_edits(rows[100:], "smt", propensity=0.5)
    edits[150] |= {"post_edit": edits[150]["rbmt"], "propensity": 1e-9}
    train(edits)
    assert manifest(model).ranking[0] == "smt"
