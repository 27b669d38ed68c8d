"""Fits the SVM to pairs of candidates: the better of each against the worse."""

from typing import NamedTuple, Self

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from selector.arrays import Bools, Floats, Ints
from training.targets import Target

_C = 0.01
_IMAGINED_ROWS = 50  # The weight of what is known before any row is seen.
_HEAVIEST = 0.9  # The quantile at which margins are cut, so that no freak sentence decides.
_MOST_KERNEL_PAIRS = 6000  # A kernel SVM's time grows with the square of this.


class Pairs(NamedTuple):
    """All are [pairs]."""

    row: Ints
    winner: Ints
    loser: Ints
    weight: Floats

    @classmethod
    def of(cls, target: Target, labels: Ints, usable: Bools, weighted: bool = True) -> Self:
        """A row's label wins its pairs. If `weighted`, the utility decides among the others, and a
        pair counts by its difference in utility: a label that hardly matters is mostly noise."""
        labelled = np.arange(usable.shape[1]) == labels[:, None]
        standing = np.where(labelled, np.inf, target.utility * weighted)
        known = target.observed & (target.weight > 0)[:, None]
        beats = (standing[:, :, None] > standing[:, None]) & known[:, :, None] & known[:, None]
        row, winner, loser = (beats & usable[:, :, None] & usable[:, None]).nonzero()
        weight = target.weight[row]
        margin = np.abs(target.utility[row, winner] - target.utility[row, loser])
        if weighted and margin.any():
            weight = weight * np.minimum(margin, np.quantile(margin[margin > 0], _HEAVIEST))
        # A row weighs 1 on average, however many pairs it has.
        return cls(row, winner, loser, weight * len(np.unique(row)) / max(weight.sum(), 1e-30))

    def only(self, rows: Bools) -> Self:
        return type(self)(*(each[rows[self.row]] for each in self))

    def differences(self, values: Floats) -> Floats:
        """From [rows, engines, ...] to [pairs, ...]: the winner's less the loser's."""
        return values[self.row, self.winner] - values[self.row, self.loser]


def fit_linear(
    values: Floats, pairs: Pairs, feature_scale: Floats, more_is_better: Bools
) -> Pipeline:
    """A smaller `feature_scale` [features] regularises that feature more.

    Each feature that is marked in `more_is_better` wins an imagined pair, in which nothing else
    differs. Without that, a few unlucky rows could turn its sign, and so nearly every choice.
    """
    x, weight = _padded(pairs.differences(values), pairs.weight)
    scaler = _scaler(x)
    imagined = np.diag(scaler.scale_)[more_is_better]
    x, weight = np.vstack([x, imagined]), np.r_[weight, [_IMAGINED_ROWS] * len(imagined)]
    scaler.scale_ /= feature_scale
    sign = np.resize([1, -1], len(x))  # With no intercept, turning a pair round changes nothing.
    svm = LinearSVC(C=_C, fit_intercept=False, dual=False, random_state=0)
    return make_pipeline(scaler, svm.fit(scaler.transform(x) * sign[:, None], sign, weight))


def fit_kernel(values: Floats, pairs: Pairs, seed: int) -> Pipeline:
    """The paper's classifier: scikit-learn's RBF SVM as it comes."""
    x, weight = _padded(
        pairs.differences(values), pairs.weight * len(pairs.row) / max(1, pairs.weight.sum())
    )
    kept = np.random.default_rng(seed).permutation(len(x))[:_MOST_KERNEL_PAIRS]
    scaler = _scaler(x)
    x = scaler.transform(x[kept])
    svm = SVC().fit(np.vstack([x, -x]), np.repeat([1, -1], len(x)), np.tile(weight[kept], 2))
    return make_pipeline(scaler, svm)


def _padded(x: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """Two pairs that say nothing, so that both classes occur however few real pairs there are."""
    return np.pad(x, ((0, 2), (0, 0))), np.r_[weight, 1e-6, 1e-6]


def _scaler(x: Floats) -> StandardScaler:
    scaler = StandardScaler(with_mean=False).fit(x)
    # A pair could as well be the other way round, so the spread is taken about 0.
    spread = np.sqrt(np.square(x, dtype=float).mean(axis=0))
    scaler.scale_ = np.where(spread > 1e-9, spread, 1)
    return scaler
