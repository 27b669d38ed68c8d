"""Fits the n-gram network: one hidden layer, by Adam, pulled towards its starting weights.

scikit-learn's network can only be pulled towards 0, and takes neither soft labels nor a start.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from selector.arrays import Floats

_BATCH = 512
_FEWEST_STEPS = 300
_PULL = 60.0  # In n-grams: what a squared change of 1 in a weight costs, so data can outweigh it.
_LEAST_DEVIATION = 0.05  # An input that barely varies here must not be blown up if it does in use.


@dataclass(frozen=True)
class Weights:
    hidden_weights: Floats  # [inputs, units]
    hidden_bias: Floats  # [units]
    output_weights: Floats  # [units]
    output_bias: Floats  # [1]
    input_means: Floats  # [inputs]: what stands in for an input that is missing.

    def __call__(self, inputs: Floats) -> Floats:
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        return expit(hidden @ self.output_weights + self.output_bias)

    @classmethod
    def mean(cls, networks: Sequence[Self], shares: Sequence[float] | None = None) -> Self:
        """Meaningful for networks that had the same start, whose units then do the same jobs."""
        arrays = zip(*(vars(each).values() for each in networks), strict=True)
        return cls(*(np.average(each, 0, shares).astype(np.float32) for each in arrays))

    def for_inputs(self, own: Sequence[str], wanted: Sequence[str]) -> Self:
        """This network of the inputs `own` as one of the inputs `wanted`."""
        same = np.equal.outer(np.array(wanted), np.array(own)).astype(np.float32)
        missing = self.input_means * (1 - same.sum(axis=0))
        bias = self.hidden_bias + missing @ self.hidden_weights
        output = self.output_weights, self.output_bias
        return type(self)(same @ self.hidden_weights, bias, *output, same @ self.input_means)


class Learner:
    """Learns `labels` [n-grams], from 0 to 1, from `inputs` and `nuisance`.

    The networks that it returns predict as if the nuisance inputs were all 0. `rate` is that of the
    first step. It falls to 0, since noise in the last steps favours an engine.
    """

    def __init__(
        self,
        inputs: Floats,
        nuisance: Floats,
        labels: Floats,
        most_steps: int = 3000,
        passes: int = 6,
        rate: float = 2e-3,
    ) -> None:
        self._most_steps, self._passes, self._rate = most_steps, passes, rate
        sample = inputs[:: -(-len(inputs) // 50_000)]
        self._mean, deviation = sample.mean(axis=0), sample.std(axis=0)
        self._deviation = np.maximum(deviation, _LEAST_DEVIATION)
        self._inputs, self._nuisance, self._labels = inputs, nuisance, labels.astype(np.float32)

    def blank(self, units: int, seed: int) -> Weights:
        """A start that knows nothing."""
        inputs = len(self._mean)
        standard = np.random.default_rng(seed).normal(0, inputs**-0.5, (inputs, units))
        weights = standard / self._deviation[:, None]
        return Weights(weights, -self._mean @ weights, np.zeros(units), np.zeros(1), self._mean)

    def fit(self, start: Weights, weight: Floats, seed: int) -> Weights:
        """`weight` [n-grams] is how much each counts."""
        inputs, units = start.hidden_weights.shape
        # One matrix for standardised inputs, nuisance inputs and a constant; one for the output.
        hidden = np.zeros((inputs + self._nuisance.shape[1] + 1, units), np.float32)
        hidden[:inputs] = start.hidden_weights * self._deviation[:, None]
        hidden[-1] = start.hidden_bias + self._mean @ start.hidden_weights
        output = np.r_[start.output_weights, start.output_bias].astype(np.float32)
        self._descend((hidden, output), weight, np.random.default_rng(seed))

        weights = hidden[:inputs] / self._deviation[:, None]
        bias = hidden[-1] - self._mean @ weights
        return Weights(weights, bias, output[:-1], output[-1:], self._mean)

    def _descend(
        self, parameters: tuple[Floats, Floats], weight: Floats, rng: np.random.Generator
    ) -> None:
        """Change `parameters` in place."""
        (hidden, output), inputs = parameters, len(self._mean)
        anchors, total = (hidden.copy(), output.copy()), np.count_nonzero(weight)
        steps = int(np.clip(total * self._passes // _BATCH, _FEWEST_STEPS, self._most_steps))
        # N-grams are drawn by weight, so a heavy one is seen often instead of jolting one step.
        ladder = weight.cumsum(dtype=float) * (steps * _BATCH / weight.sum(dtype=float))
        drawn = ladder.searchsorted(np.arange(steps * _BATCH) + rng.random())
        pull = np.float32(_PULL / total)
        pulls = np.full((len(hidden), 1), pull), pull
        pulls[0][inputs:-1] = 0  # The start knows nothing of this data's nuisance.
        moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
        x, inverse = np.ones((_BATCH, len(hidden)), np.float32), 1 / self._deviation

        for step, rows in enumerate(rng.permutation(drawn).reshape(steps, _BATCH), 1):
            batch = self._inputs.take(rows, axis=0, mode="clip")
            batch -= self._mean
            np.multiply(batch, inverse, out=x[:, :inputs])
            x[:, inputs:-1] = self._nuisance.take(rows, axis=0, mode="clip")
            active = np.maximum(x @ hidden, 0)
            error = expit(active @ output[:-1] + output[-1]) - self._labels.take(rows, mode="clip")
            error /= _BATCH
            gradients = (
                x.T @ ((active > 0) * error[:, None]) * output[:-1],
                np.append(error @ active, error.sum()),
            )
            rate = self._rate * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for at, (first, second) in enumerate(moments):
                gradient = gradients[at] + pulls[at] * (parameters[at] - anchors[at])
                first += 0.1 * (gradient - first)
                second += 0.01 * (gradient * gradient - second)
                parameters[at][...] -= rate * first / (np.sqrt(second) + 1e-8)
