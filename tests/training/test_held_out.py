"""What is held out stays out."""

import numpy as np
import pytest

from tests.training.made_up import corpus_of, make_rows
from training.commands.plan import Plan
from training.corpus.bias import weigh
from training.corpus.blocks import assign_blocks
from training.features.families import find_resources
from training.fit import model as fitting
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


class Featurised(Exception):
    pass


@pytest.fixture
def first_rows_features(tmp_path, monkeypatch):
    """All that training computes for the first row from the tables."""
    real = fitting.featurise

    def stop_after(*arguments):
        raise Featurised(real(*arguments))

    def compute(rows, memory=()):
        corpus = corpus_of(tmp_path, rows, memory)
        settings = Settings(source_lang="sv", target_lang="en", features=TABLES)
        with pytest.raises(Featurised) as caught:
            fitting.fit_model(
                Plan(corpus, settings, find_resources(settings)), weigh(corpus.examples, 2)
            )
        (features,) = caught.value.args
        sentence = [values[0] for values in features.sentences.candidate.values()]
        return np.r_[features.inputs[features.disputes.candidate < 2].ravel(), np.ravel(sentence)]

    monkeypatch.setattr(fitting, "featurise", stop_after)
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
