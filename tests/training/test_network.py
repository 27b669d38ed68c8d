"""Fitting the n-gram network."""

import numpy as np
import pytest
from scipy.special import expit

from training.fit.network import Learner, Weights

RNG = np.random.default_rng(0)
X = RNG.normal([0, 5, -2], [1, 3, 0.5], (300_000, 3)).astype(np.float32)
NO_NUISANCE, EVEN = np.zeros((len(X), 0), np.float32), np.ones(len(X))
BLANK = Learner(X, NO_NUISANCE, EVEN).blank(16, seed=0)
START = Weights(*(RNG.normal(0, 0.3, shape) for shape in [(3, 6), 6, 6, 1]), X.mean(axis=0))


def distance(network, probability):
    return np.abs(network(X) - probability).mean()


def test_it_learns_a_function_that_no_line_could():
    truth = expit(2 * np.abs(X[:, 0]) - (X[:, 1] - 5) / 3 - 1.5)
    labels = np.random.default_rng(1).random(len(X)) < truth
    network = Learner(X, NO_NUISANCE, labels).fit(BLANK, EVEN, seed=0)
    assert distance(network, truth) < distance(BLANK, truth) / 3


def test_it_stays_at_its_start_where_the_labels_agree_with_it():
    network = Learner(X, NO_NUISANCE, START(X)).fit(START, EVEN, seed=0)
    assert distance(network, START(X)) < 0.01


def test_a_few_ngrams_move_it_less_than_many():
    learner = Learner(X, NO_NUISANCE, 1 - START(X))
    few, many = (learner.fit(START, np.arange(len(X)) < count, seed=0) for count in (5, len(X)))
    assert distance(few, START(X)) < distance(many, START(X)) / 1.5


def test_ngrams_without_weight_teach_nothing():
    weight, labels = np.arange(len(X)) % 2, START(X)
    first, second = (
        Learner(X, NO_NUISANCE, each).fit(START, weight, seed=0)(X)
        for each in (labels, np.where(weight, labels, 1))
    )
    assert first.tolist() == second.tolist()


def test_what_a_nuisance_input_explains_is_left_out_of_the_prediction():
    nuisance = (np.arange(len(X)) % 2).astype(np.float32)[:, None]
    learner = Learner(X, nuisance, 0.3 + 0.6 * nuisance[:, 0])
    assert learner.fit(BLANK, EVEN, seed=0)(X).mean() == pytest.approx(0.3, abs=0.1)


def test_inputs_are_found_by_name_and_a_missing_one_takes_its_mean():
    adapted = START.for_inputs(["a", "b", "c"], ["c", "new", "a"])
    usual = np.c_[X[:, 0], np.full(len(X), START.input_means[1]), X[:, 2]]
    np.testing.assert_allclose(adapted(X[:, ::-1]), START(usual), atol=1e-5)
