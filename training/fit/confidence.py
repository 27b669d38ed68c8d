"""Turns a margin into the probability that no other candidate is better."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from selector.arrays import Bools, Floats
from selector.model import ranking
from training.fit import graphs
from training.targets import Target
from training.targets.anneal import selected


def fit_calibrator(
    scores: Floats, values: Floats, names: Sequence[str], usable: Bools, target: Target
) -> bytes:
    """The graph, from held-out `scores` and the features `values` behind them."""
    weight = target.weight * ((usable & target.observed).sum(axis=1) > 1)
    return calibrate(scores, values, names, usable, target.unbeaten, weight)


def calibrate(
    scores: Floats,
    values: Floats,
    names: Sequence[str],
    usable: Bools,
    unbeaten: Bools,
    weight: Floats,
) -> bytes:
    margin = ranking.margins(scores, usable)
    choices, rows = margin.argmax(axis=1), weight > 0
    x = selected(ranking.confidence_inputs(margin, values, names), choices)[rows]
    right = selected(unbeaten, choices)[rows]
    # One imagined row each way keeps a small or one-sided sample from claiming certainty.
    x, right = np.pad(x, ((0, 2), (0, 0))), np.r_[right, True, False]
    calibrator = LogisticRegression().fit(x, right, np.r_[weight[rows], 1, 1])
    return graphs.export_calibrator(calibrator, x)
