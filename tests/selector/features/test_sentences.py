"""The features that the SVM sees of whole candidates."""

import pytest

from selector.features import FAMILIES
from selector.text.batch import tokenize
from selector.text.row import prepare
from selector.text.tokens import Tokenizer

TOKENIZERS = Tokenizer("sv"), Tokenizer("en")


def feature(family, name, source, *candidates, listed=None):
    batch = tokenize([prepare(source, candidates, listed)], TOKENIZERS)
    return FAMILIES[family].columns(batch, None).candidate[name][0].tolist()


def test_lengths_are_in_moses_tokens():
    assert feature("surface", "length", "Nej.", "No, don't.", "No") == [5, 1]


@pytest.mark.parametrize(
    ("source", "kept", "broken"),
    [
        ("Kursen ger 7,5 poäng.", "It gives 7.5 credits.", "It gives 75 credits."),
        ("Det kostar 1.200 kr.", "It costs 1,200 kr.", "It costs 1.2 kr."),
        ("Läs kapitel 2.", "Read chapter 2.", "Read chapter 3."),
    ],
)
def test_a_number_may_be_respelled_but_not_changed(source, kept, broken):
    assert feature("surface", "lost_numbers", source, kept, broken) == [0, 1]


def test_repetition_and_brackets_are_noticed():
    row = "Se (nedan) nu", "See (below) now", "See now see now see now (below"
    assert feature("surface", "changed_brackets", *row) == [0, 1]
    clean, stuttering = feature("surface", "repetition", *row)
    assert clean == 0 < stuttering


def test_a_copied_word_is_unknown_but_a_name_is_not():
    row = "Anna skriver tentamen", "Anna writes tentamen", "Anna writes the exam"
    assert feature("unknowns", "unknown_words", *row) == [1, 0]


def test_an_engines_own_evidence_outranks_copying():
    source, text = "information om tentamen", "information on tentamen"
    assert feature("unknowns", "unknown_words", source, text, text.replace(" t", " *t")) == [2, 1]
    assert feature("unknowns", "unknown_words", source, text, text, listed=[[], None]) == [0, 2]
