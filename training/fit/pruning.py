"""Drops the families that would cost time at serving without helping the n-gram evidence."""

from collections.abc import Sequence

import numpy as np

from training.fit.expectation import fit_fold
from training.fit.stage import Problem

_COSTLY = ("lexicon", "matches")
_WORTHWHILE = 0.005  # The share of the held-out squared error that such a family must remove.


def prune(problem: Problem, families: Sequence[str]) -> list[str]:
    """Families that the user named are all kept."""
    kept = list(families)
    doubtful = [] if problem.settings.features else [each for each in _COSTLY if each in kept]
    error = _error(problem, kept) if doubtful else 0
    for family in doubtful:
        others = [each for each in kept if each != family]
        if (without := _error(problem, others)) * (1 - _WORTHWHILE) <= error:
            kept, error = others, without
    return kept


def _error(problem: Problem, families: Sequence[str]) -> float:
    """On the last block, which is the most like what will come."""
    sample, features, fold = problem.sample, problem.features, problem.folds[-2]
    inputs = features.inputs_of(families)
    network = fit_fold(sample, features, inputs, fold, True, problem.settings.seed)
    row = features.disputes.candidate // sample.usable.shape[1]
    held_out = ~fold.known[row]
    squares = np.square(network(inputs[held_out]) - features.agreed[held_out])
    return float(squares @ (features.disputes.share * sample.weight[row])[held_out])
