"""Fitting the linear SVM."""

import numpy as np
import pytest

from training.fit.svm import Pairs, fit_linear


def slope(rows, more_is_better):
    """Of an SVM over one feature, of which the winner has less in two rows of three."""
    values = np.zeros((rows, 2, 1))
    values[:, 0, 0] = np.resize([1, -1, -1], rows)
    pairs = Pairs(np.arange(rows), np.zeros(rows, int), np.ones(rows, int), np.ones(rows))
    svm = fit_linear(values, pairs, np.ones(1), np.array([more_is_better]))
    return svm.decision_function([[1]])[0]


def test_a_few_unlucky_rows_cannot_turn_a_feature_whose_sign_is_known():
    assert slope(90, more_is_better=False) < 0 < slope(90, more_is_better=True)


def test_many_rows_can():
    assert slope(3000, more_is_better=True) == pytest.approx(slope(3000, False), abs=0.03)
