"""The model's array code against plain loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from selector.model import ranking
from selector.table import Table

# Keys crowd at both ends, where the directory's runs are long and the closing key is.
hashes = st.integers(0, 2**32 - 1) | st.integers(0, 9) | st.integers(2**32 - 9, 2**32 - 1)


@given(st.sets(hashes, max_size=40), st.lists(hashes, max_size=20))
def test_a_table_is_a_dictionary_with_zeros_for_absent_keys(keys, others):
    known = {key: [at + 1, -at - 1] for at, key in enumerate(sorted(keys))}
    values = np.array(list(known.values()), np.float32).reshape(-1, 2)
    table, wanted = Table.of(np.array(list(known), np.uint32), values), [*keys, *others]
    found = table[np.array([wanted], np.uint32)]
    assert found.tolist() == [[known.get(key, [0, 0]) for key in wanted]]


@pytest.mark.parametrize("engines", [2, 3, 5])
def test_a_margin_is_over_the_best_usable_rival(engines):
    chance = np.random.default_rng(0)
    score, usable = chance.integers(4, size=(50, engines)) / 2, chance.random((50, engines)) < 0.7
    usable[:, :2] = True
    usable = chance.permuted(usable, axis=1)
    for row, margins in enumerate(ranking.margins(score, usable)):
        for own, margin in enumerate(margins):
            best = max(score[row, e] for e in range(engines) if e != own and usable[row, e])
            assert margin == (score[row, own] - best if usable[row, own] else -np.inf)


@pytest.mark.parametrize("engines", [2, 3, 5])
def test_a_score_is_the_mean_against_every_rival(engines):
    values = np.random.default_rng(0).normal(size=(6, engines, 3))

    def svm(differences):
        return np.tanh(differences @ [1, -2, 3])

    expected = [[sum(svm(own - rival) for rival in row) / engines for own in row] for row in values]
    np.testing.assert_allclose(ranking.pairwise_scores(values, svm), expected)
