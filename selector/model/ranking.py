"""From features to a score per candidate. One SVM compares pairs, for any number of engines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.model.manifest import RankerSpec

_WIDEST_MARGIN = 4.0  # Beyond this, confidence hardly grows.


@dataclass(frozen=True)
class Ranker:
    spec: RankerSpec
    svm: Callable[[Floats], Floats]  # From [pairs, features] to signed scores.

    def scores(self, values: Floats) -> Floats:
        """From [rows, engines, `spec.features`] to [rows, engines], in typical margins."""
        score = pairwise_scores(values, self.svm) / self.spec.scale + self.spec.engine_bias
        return score - np.add.reduce(values * self._costs, axis=2)

    @cached_property
    def _costs(self) -> Floats:
        return np.array([self.spec.penalties.get(name, 0) for name in self.spec.features], "f4")


def pairwise_scores(values: Floats, svm: Callable[[Floats], Floats]) -> Floats:
    """[rows, engines]: each candidate's mean score against the row's candidates."""
    rows, engines, _ = values.shape
    return svm(differences(values)).reshape(rows, engines, engines - 1).sum(axis=2) / engines


def differences(values: Floats) -> Floats:
    """From [rows, engines, ...] to [rows * pairs, ...]: every engine less each of its rivals."""
    own, rival = _pairs(values.shape[1])
    return (values.take(own, axis=1) - values.take(rival, axis=1)).reshape(-1, *values.shape[2:])


def choose(score: Floats, usable: Bools) -> Ints:
    """[rows]: the usable candidate with the highest score."""
    return np.where(usable, score, -np.inf).argmax(axis=1)


def margins(score: Floats, usable: Bools) -> Floats:
    """[rows, engines]: how far each candidate is ahead of the best usable one of its rivals."""
    _, rival = _pairs(score.shape[1])
    score = np.where(usable, score, -np.inf)
    return score - score.take(rival, axis=1).reshape(*score.shape, -1).max(axis=2)


def confidence_inputs(margin: Floats, values: Floats, names: Sequence[str]) -> Floats:
    """[rows, engines, 3]. Candidates that are alike often tie, and then neither is better."""
    length = values[..., names.index("length")]
    inputs = np.empty((*margin.shape, 3), np.float32)
    inputs[..., 0] = _WIDEST_MARGIN * np.tanh(margin / _WIDEST_MARGIN)
    inputs[..., 1] = alike = values[..., names.index("word_agreement")] ** 4
    inputs[..., 2] = alike * (length == length[:, :1]).all(axis=1, keepdims=True)
    return inputs


@cache
def _pairs(engines: int) -> tuple[Ints, Ints]:
    own, rival = (1 - np.eye(engines)).nonzero()
    return own, rival
