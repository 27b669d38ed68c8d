"""What keeps references that lean to one engine from deciding which engine is better."""

import numpy as np
import pytest

from tests.training.made_up import as_post_edits, corpus_of, make_rows
from training.commands.plan import Plan
from training.corpus.bias import weigh
from training.features.families import find_resources
from training.fit.model import fit_model, pose
from training.settings import Settings

SETTINGS = Settings(source_lang="sv", target_lang="en", features=("consensus", "record"))


def test_each_engines_explored_post_edits_weigh_the_same(tmp_path):
    rows = make_rows(220)
    edits = as_post_edits(rows[:180], "smt", propensity=0.9)
    edits += as_post_edits(rows[180:200], "rbmt", propensity=0.1)
    weights = weigh(corpus_of(tmp_path, edits + as_post_edits(rows[200:], "smt")).examples, 2)
    assert weights.unbiased
    assert weights.values[:180].sum() == pytest.approx(weights.values[180:200].sum())
    assert not weights.values[200:].any()


def test_a_document_that_was_secretly_post_edited_is_not_trusted(tmp_path):
    rows = make_rows(300, good=["smt"], fault="swap")
    for row in rows[120:180]:
        row["reference"] = row["rbmt"]
    corpus = corpus_of(tmp_path, rows)
    given = Plan(corpus, SETTINGS, find_resources(SETTINGS)), weigh(corpus.examples, 2)
    trust = pose(*given)[0].folds[-1].leaning.trust
    assert trust[130:170].max() < 0.1
    assert np.median(np.r_[trust[:100], trust[200:]]) > 0.9
    choices = fit_model(*given).choices
    assert np.r_[choices[:120], choices[180:]].mean() > 0.95


def test_a_domain_that_shows_in_the_text_is_still_followed(tmp_path):
    rows = make_rows(220, good=["smt"]) + make_rows(80, seed=1, good=["rbmt"])
    corpus = corpus_of(tmp_path, rows)
    fitted = fit_model(Plan(corpus, SETTINGS, find_resources(SETTINGS)), weigh(corpus.examples, 2))
    assert fitted.choices[:220].mean() > 0.9 > 0.1 > fitted.choices[220:].mean()
