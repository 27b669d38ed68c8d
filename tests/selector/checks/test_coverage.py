"""The array code that links a source's words to a candidate's, against a plain loop."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from selector.checks import coverage, langid
from selector.checks.case import Setting, cases
from selector.checks.counts import tally
from selector.text.batch import tokenize
from selector.text.row import prepare
from selector.text.tokens import Tokenizer

ENGLISH = Tokenizer("en")
texts = st.lists(st.sampled_from(["the", "of", "house", "zebra", "qwzx", ","]), max_size=5)


def weight(word):
    return np.clip((5.5 - langid.frequencies([word], "en")[0]) / 2, 0.1, 1)


def linked_share(words, others):
    words = [word for word in words if word != ","]
    linked = sum(weight(word) for word in words if word in others)
    return linked / (sum(map(weight, words)) + 0.5)


def measure(rows):
    raw = [[" ".join(words) for words in row] for row in rows]
    batch = tokenize([prepare(source, rest) for source, *rest in raw], (ENGLISH, ENGLISH))
    read = cases(batch, raw, Setting("en", "en"), tally("en")(batch, raw), np.arange(len(raw)))
    return coverage.measure(read, lambda source, target: 1.0 * (source == target))


@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=4))
def test_coverage_equals_a_plain_loop(rows):
    expected = [
        (linked_share(source, own), linked_share(own, source))
        for source, *candidates in rows
        for own in candidates
    ]
    assert np.array(measure(rows))[:, :2] == pytest.approx(np.array(expected))


def test_of_a_long_text_only_the_start_is_compared():
    source = ["house"] * 500 + ["zebra"] * 500
    same, turned = measure([(source, source, source[::-1])])
    assert same.forward > 0.9 and turned.forward == 0
