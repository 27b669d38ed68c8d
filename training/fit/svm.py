"""Fits the SVM to pairs of candidates: the better of each against the worse."""

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from selector.arrays import Bools, Floats, Ints

_C = 0.01
_HEAVIEST = 0.9  # The quantile at which margins are cut, so that no freak sentence decides.
_MOST_KERNEL_PAIRS = 6000  # A kernel SVM's time grows with the square of this.


def fit_linear(
    values: Floats, labels: Ints, usable: Bools, gains: Floats, weight: Floats, freedom: Floats
) -> Pipeline:
    """A row's label wins its pairs, and `gains` decide among the others. Each pair is weighted by
    how much it matters: its difference in `gains`, times its row's `weight`.

    `freedom` [features] is how much each feature may weigh, against 1 for the most trusted.
    """
    # With the label's pairs alone, an engine that often differs would win by luck.
    x, (row, winner, loser) = _pairs(values, np.where(_is(labels, usable), np.inf, gains), usable)
    margin = np.abs(gains[row, winner] - gains[row, loser])
    pair_weight = np.minimum(margin, np.quantile(margin, _HEAVIEST)) * weight[row] + 1e-12
    scaler = _scaler(x)
    scaler.scale_ /= freedom
    sign = np.resize([1, -1], len(x))  # With no intercept, turning a pair round changes nothing.
    svm = LinearSVC(C=_C, fit_intercept=False, dual=False)
    svm.fit(
        scaler.transform(x) * sign[:, None], sign, pair_weight * len(values) / pair_weight.sum()
    )
    return make_pipeline(scaler, svm)


def fit_plain(values: Floats, labels: Ints, usable: Bools, weight: Floats, seed: int) -> Pipeline:
    """The paper's classifier: scikit-learn's RBF SVM as it comes."""
    x, (row, _, _) = _pairs(values, _is(labels, usable), usable)
    kept = np.random.default_rng(seed).permutation(len(x))[:_MOST_KERNEL_PAIRS]
    scaler = _scaler(x)
    x = scaler.transform(x[kept])
    svm = SVC().fit(np.vstack([x, -x]), np.repeat([1, -1], len(x)), np.tile(weight[row[kept]], 2))
    return make_pipeline(scaler, svm)


def _is(labels: Ints, usable: Bools) -> Bools:
    return np.arange(usable.shape[1]) == labels[:, None]


def _pairs(values: Floats, merit: Floats, usable: Bools) -> tuple[Floats, tuple[Ints, ...]]:
    """Each winner's features less each loser's, and which row, winner and loser that is."""
    beats = merit[:, :, None] > merit[:, None]  # [rows, engines, engines]
    contested = beats & usable[:, :, None] & usable[:, None]
    row, winner, loser = (contested if contested.sum() >= 2 else beats).nonzero()
    return values[row, winner] - values[row, loser], (row, winner, loser)


def _scaler(x: Floats) -> StandardScaler:
    scaler = StandardScaler(with_mean=False).fit(x)
    # A pair could as well be the other way round, so the spread is taken about 0.
    spread = np.sqrt(np.square(x, dtype=float).mean(axis=0))
    scaler.scale_ = np.where(spread > 1e-6, spread, 1)
    return scaler
