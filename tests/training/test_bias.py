"""What keeps references that lean to one engine from deciding which engine is better."""

from itertools import pairwise

import numpy as np
import pytest

from tests.training.made_up import as_post_edits, corpus_of, make_rows
from training.evaluation import cross_validation as cv
from training.features.families import find_families
from training.features.training_set import prepare
from training.fit.ranker import PENALTIES
from training.fit.reference_bias import measure_bias
from training.settings import Settings
from training.targets.translations import weigh

SETTINGS = Settings(
    source_lang="sv", target_lang="en", metric="bleu", features=("consensus", "record")
)


def training_set(folder, rows):
    corpus = corpus_of(folder, rows)
    return prepare(corpus, SETTINGS, find_families(SETTINGS, corpus))


def held_out_choices(data):
    """[rows]: 1 for smt, and NaN where the checks left no choice."""
    found = cv.Predictions.join([cv.run_fold(data, fold) for fold in cv.folds(data)])
    return np.where(data.is_open, found.engine, np.nan)


def test_each_engines_explored_post_edits_weigh_the_same(tmp_path):
    rows = make_rows(220)
    edits = as_post_edits(rows[:180], "smt", propensity=0.9)
    edits += as_post_edits(rows[180:200], "rbmt", propensity=0.1)
    weights, unbiased = weigh(
        corpus_of(tmp_path, edits + as_post_edits(rows[200:], "smt")).examples, 2
    )
    assert unbiased.tolist() == [True] * 200 + [False] * 20
    assert weights[:180].sum() == pytest.approx(weights[180:200].sum())
    assert 0 < weights[200:].max() < weights[:200].mean()


def test_one_more_reference_takes_little_weight_from_plain_post_edits(tmp_path):
    rows = make_rows(160)
    examples = corpus_of(tmp_path, as_post_edits(rows[:100], "smt") + rows[100:]).examples
    shares = [weigh(examples[:count], 2)[0][:100].mean() for count in range(100, 161)]
    assert all(0.95 * before < after <= before for before, after in pairwise(shares))


def test_a_document_that_was_secretly_post_edited_is_not_trusted(tmp_path):
    rows = make_rows(300, good=["smt"], fault="swap")
    for row in rows[120:180]:
        row["reference"] = row["rbmt"]
    data = training_set(tmp_path, rows)
    trust = measure_bias(data).trust
    assert trust[130:170].max() < 0.1
    assert np.median(np.r_[trust[:100], trust[200:]]) > 0.9
    choices = held_out_choices(data)
    assert np.nanmean(np.r_[choices[:120], choices[180:]]) > 0.95


def test_a_domain_that_shows_in_the_text_is_still_followed(tmp_path, monkeypatch):
    monkeypatch.setitem(PENALTIES, "doubt", 0)  # Of made-up words, it is only noise.
    rows = make_rows(220, good=["smt"]) + make_rows(80, seed=1, good=["rbmt"])
    choices = held_out_choices(training_set(tmp_path, rows))
    assert np.nanmean(choices[:220]) > 0.9 > 0.1 > np.nanmean(choices[220:])
