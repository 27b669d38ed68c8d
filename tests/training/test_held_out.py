"""What is held out stays out."""

import numpy as np
import pytest

from tests.training.made_up import corpus_of, make_rows
from training.corpus.blocks import assign_blocks, assign_groups
from training.deploy.package import to_files
from training.evaluation.cross_validation import folds
from training.features.extract import extract
from training.features.families import find_families
from training.features.training_set import prepare
from training.fit.model import fit
from training.settings import Settings

ROWS = make_rows(60)
TABLES = ("language", "record", "lexicon", "matches")


def blocks_of(folder, rows):
    return assign_blocks(corpus_of(folder, rows).examples, np.ones(len(rows), bool)).tolist()


def test_blocks_are_even_runs_of_rows(tmp_path):
    assert blocks_of(tmp_path, ROWS) == [at // 12 for at in range(60)]


def test_a_document_stays_whole_even_when_scattered(tmp_path):
    blocks = blocks_of(tmp_path, [row | {"document": f"d{at % 7}"} for at, row in enumerate(ROWS)])
    assert all(len(set(blocks[first::7])) == 1 for first in range(7))
    assert len(set(blocks)) == 5


def test_too_few_documents_are_split_with_a_warning(tmp_path, caplog):
    assert len(set(blocks_of(tmp_path, [row | {"document": "all"} for row in ROWS]))) == 5
    assert "too few documents" in caplog.text


def respelled(text):
    return f"<b>{text[:-1].capitalize()}</b> ."


@pytest.mark.parametrize("column", ["source", "reference"])
@pytest.mark.parametrize("spell", [str, respelled])
def test_repeated_text_goes_where_it_first_occurred(tmp_path, column, spell):
    blocks = blocks_of(tmp_path, [*ROWS[:-1], ROWS[-1] | {column: spell(ROWS[0][column])}])
    assert blocks[-1] == blocks[0]


def test_a_row_that_repeats_two_others_brings_them_together(tmp_path):
    link = ROWS[0] | {"reference": ROWS[30]["reference"]}
    blocks = blocks_of(tmp_path, [*ROWS, link])
    assert blocks[0] == blocks[30] == blocks[-1]


def test_rows_are_resampled_by_document_or_else_in_runs(tmp_path):
    rows = make_rows(300)
    runs = assign_groups(corpus_of(tmp_path, rows).examples)
    assert (np.diff(runs) >= 0).all() and np.bincount(runs).min() > 1
    named = [row | {"document": f"d{at % 20}"} for at, row in enumerate(rows)]
    assert assign_groups(corpus_of(tmp_path, named).examples).tolist() == [*range(20)] * 15


def training_set(folder, rows, memory=()):
    corpus = corpus_of(folder, rows, memory)
    settings = Settings(source_lang="sv", target_lang="en", metric="bleu", features=TABLES)
    return prepare(corpus, settings, find_families(settings, corpus))


def test_a_held_out_block_reaches_no_part_of_its_folds_model(tmp_path):
    def model(changed=()):
        rows = [row | {"reference": row["rbmt"]} if row in changed else row for row in ROWS]
        data = training_set(tmp_path, rows)
        (fold,) = (each for each in folds(data) if each.held_out == data.block[30])
        return to_files(fit(data.only(fold.training))).manifest  # Its files are named by content.

    assert model() == model(ROWS[28:33]) != model(ROWS[:12])


@pytest.fixture
def first_rows_features(tmp_path):
    """All that training computes for the first row from the tables."""

    def compute(rows, memory=()):
        features = extract(training_set(tmp_path, rows, memory))
        ngrams = features.inputs[features.contested.candidate < 2]
        return np.r_[ngrams.ravel(), features.sentences[0].ravel()]

    return compute


def translation(row, spell=str):
    return {"source": spell(row["source"]), "reference": spell(row["reference"])}


ROUTES = {
    "directly": lambda first: ([], []),
    "through boilerplate": lambda first: ([first], []),
    "through respelled boilerplate": lambda first: ([first | translation(first, respelled)], []),
    "through another source": lambda first: ([first | {"source": "en annan text"}], []),
    "through the memory": lambda first: ([], [translation(first)]),
    "through a respelled memory": lambda first: ([], [translation(first, respelled)]),
    "through target text alone": lambda first: ([], [{"reference": respelled(first["reference"])}]),
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_rows_reference_never_reaches_its_own_features(first_rows_features, route):
    def features(reference):
        first = ROWS[0] | {"reference": reference}
        more, memory = ROUTES[route](first)
        return first_rows_features([first, *ROWS[1:], *more], memory)

    np.testing.assert_array_equal(features(ROWS[0]["rbmt"]), features(ROWS[0]["smt"]))


def test_other_rows_and_the_memory_do_reach_them(first_rows_features):
    plain, near = first_rows_features(ROWS), ROWS[0]["rbmt"] + " Too."
    assert (plain != first_rows_features(ROWS, [{"reference": near}])).any()
    assert (plain != first_rows_features([*ROWS[:-1], ROWS[-1] | {"reference": near}])).any()
