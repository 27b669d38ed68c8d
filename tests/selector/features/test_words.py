"""The features of words and n-grams, and the n-gram confidence made of them, beside plain loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from selector.bundled import background_files
from selector.features import FAMILIES, load_resources
from selector.features.family import Columns
from selector.features.matches import Memory, signatures
from selector.model import ngrams
from selector.text.batch import tokenize
from selector.text.row import prepare
from selector.text.tokens import Tokenizer, hash_tokens

ENGLISH = Tokenizer("en")
SENTENCES = st.lists(st.sampled_from(["a", "bb", "Ccc", "7", ","]), max_size=7).map(" ".join)
ROWS = st.lists(st.tuples(SENTENCES, SENTENCES, SENTENCES, SENTENCES), min_size=1, max_size=3)


def batch_of(*rows):
    return tokenize([prepare(source, rest) for source, *rest in rows], (ENGLISH, ENGLISH))


def ngrams_of(text, size):
    words = text.split()
    return [tuple(words[at : at + size]) for at in range(len(words) - size + 1)]


def plain_inputs(batch):
    columns = Columns.merge(
        FAMILIES[name].columns(batch, None) for name in ("surface", "consensus")
    )
    contested = ngrams.find_contested(batch)
    names = ngrams.input_names(columns)
    lines = np.concatenate([np.empty((0, len(names))), *ngrams.inputs(columns, contested)])
    return columns, contested, dict(zip(names, lines.T, strict=True))


@given(ROWS)
def test_contested_ngrams_are_those_beyond_what_every_engine_wrote(rows):
    contested = ngrams.find_contested(batch_of(*rows))
    found = contested.total(np.ones(len(contested.word)))
    for (_, *candidates), of_row in zip(rows, found, strict=True):
        for size in range(1, 5):
            each = [ngrams_of(text, size) for text in candidates]
            shared = sum(min(own.count(gram) for own in each) for gram in set(each[0]))
            assert of_row[:, size - 1] == pytest.approx(
                [len(own) - shared for own in each], abs=1e-4
            )


def test_engines_that_wrote_the_same_ngram_get_the_same_probability_for_it():
    contested = ngrams.find_contested(batch_of(("s", "x", "x", "y")))
    matches = contested.expected_matches(np.array([0.2, 0.6, 0.9]))
    assert matches[0, :, 0] == pytest.approx([0.4, 0.4, 0.9])


@given(ROWS)
def test_word_features_are_pooled_over_the_ngram_and_its_neighbours(rows):
    columns, contested, found = plain_inputs(batch_of(*rows))
    letters = columns.word["letters"]  # 0 for an end token.
    for at, (order, last) in enumerate(zip(contested.order, contested.word, strict=True)):
        first = last - order
        assert found["least_letters"][at] == min(letters[first : last + 1])
        assert found["around_letters"][at] == pytest.approx(letters[first - 1] + letters[last + 1])
        assert found["in_source"][at] == columns.phrase["in_source"][order, last]


@given(ROWS)
def test_a_rows_inputs_do_not_depend_on_its_batch(rows):
    _, contested, together = plain_inputs(batch_of(*rows))
    for at, row in enumerate(rows):
        for name, alone in plain_inputs(batch_of(row))[2].items():
            assert together[name][contested.candidate // 3 == at].tolist() == alone.tolist()


def test_a_near_match_supports_the_words_of_its_translation():
    source = "den här kursen ges på engelska under hela våren i år"
    target = hash_tokens(ENGLISH.split(["the course is taught in English"]))
    signed = np.vstack(
        [np.zeros(16, np.uint32), signatures(hash_tokens(ENGLISH.split([source])), 1)]
    )
    bounds = np.array([0, 0, len(target.position)])
    memory = Memory.load({"signatures": signed, "forms": target.grams[0], "bounds": bounds})
    candidates = "the course is given", "a class"
    batch = batch_of((f"{source} igen", *candidates), ("något helt annat", *candidates))
    support = FAMILIES["matches"].columns(batch, memory).phrase["in_match"] > 0
    assert support[0, :4].tolist() == [True, True, True, False]
    assert support[2, 2:4].tolist() == [True, False]  # The trigrams that end at "is" and "given".
    assert not support[0, 5:7].any()
    assert not support[:, 8:].any()  # The second row has no match.


@pytest.mark.parametrize(
    ("fluent", "garbled"),
    [
        ("She has been working here for ten years", "She been has here working ten for years"),
        ("The results will be published next week", "The results be will next published week"),
    ],
)
def test_the_background_model_knows_english_word_order(fluent, garbled):
    resource = load_resources(["background"], background_files("en"))["background"]
    batch = batch_of(("källa", fluent, garbled))
    scores = FAMILIES["background"].columns(batch, resource).word["background_log_prob"]
    ((right, wrong),) = batch.sum_candidates(scores)
    assert right > wrong + 5
