"""Fits the network of `selector.model.ngrams`."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from selector.arrays import Floats

_UNITS = 32
_RATES = (5e-3, 3e-3, 1e-3, 2e-4)  # Falling, since the last steps' noise would favour an engine.
_BATCH = 512
_FEWEST_STEPS = 100  # At each rate. Little data is passed over several times.
_MOST_STEPS = 1000
_PENALTY = 0.3


@dataclass(frozen=True)
class Network:
    """One hidden layer, with the scaling of the inputs folded in."""

    hidden_weights: Floats  # [inputs, units]
    hidden_bias: Floats  # [units]
    output_weights: Floats  # [units, 1]
    output_bias: Floats  # [1]

    def __call__(self, inputs: Floats) -> Floats:
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        return expit(hidden @ self.output_weights + self.output_bias)[:, 0]


def fit_network(
    inputs: Floats, hindsight: Floats, agreed: Floats, weight: Floats, seed: int
) -> Network:
    """Learn `agreed` [disputes] from `inputs` and `hindsight`; predict with `hindsight` at 0.

    Rows of no weight are left out.
    """
    rng = np.random.default_rng(seed)
    (rows,) = weight.nonzero()
    known = inputs[rng.choice(rows, min(len(rows), 50_000), replace=False)]
    mean, deviation = known.mean(axis=0), known.std(axis=0)
    # A feature that barely varies here must not be blown up when it does vary in use.
    scale = np.where(deviation > 0, 1 / np.maximum(deviation, 0.05), 0).astype(np.float32)

    # Each rate's rows are drawn by weight, so a heavy row is seen often instead of jolting a step.
    steps = np.clip(len(rows) * 0.8 // _BATCH, _FEWEST_STEPS, _MOST_STEPS)
    ladder = weight[rows].cumsum(dtype=float) * (steps * _BATCH / weight.sum(dtype=float))
    model = MLPClassifier(
        (_UNITS,),
        alpha=_PENALTY,
        batch_size=_BATCH,
        max_iter=1,
        shuffle=False,
        warm_start=True,
        random_state=seed,
    )
    for rate in _RATES:
        rungs = np.arange(steps * _BATCH) + rng.random()
        drawn = rng.permutation(rows.take(ladder.searchsorted(rungs), mode="clip"))
        x = np.hstack([(inputs.take(drawn, axis=0) - mean) * scale, hindsight.take(drawn, axis=0)])
        y = agreed[drawn] > rng.random(len(drawn))
        y[:2] = True, False  # Both classes must occur, however one-sided the data.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.set_params(learning_rate_init=rate).fit(x, y)

    weights = model.coefs_[0][: len(scale)] * scale[:, None]
    bias = model.intercepts_[0] - mean @ weights
    return Network(weights, bias, model.coefs_[1], model.intercepts_[1])
