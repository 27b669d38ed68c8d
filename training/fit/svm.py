"""Fits the SVM to pairs of candidates: a row's label against each of its rivals."""

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from selector.arrays import Bools, Floats, Ints
from training.labels import selected

_C = 0.01
_HEAVIEST = 0.9  # The quantile at which margins are cut, so that no freak sentence decides.
_MOST_KERNEL_PAIRS = 6000  # A kernel SVM's time grows with the square of this.


def fit_linear(
    values: Floats, labels: Ints, usable: Bools, gains: Floats, weight: Floats, freedom: Floats
) -> Pipeline:
    """Each pair is weighted by what the label gains over the rival, times its row's `weight`.

    `freedom` [features] is how much each feature may weigh, against 1 for the most trusted.
    """
    x, (row, rival) = _pairs(values, labels, usable)
    margin = np.abs(selected(gains, labels)[row] - gains[row, rival])
    pair_weight = np.minimum(margin, np.quantile(margin, _HEAVIEST)) * weight[row] + 1e-12
    scaler = _scaler(x)
    scaler.scale_ /= freedom
    sign = np.resize([1, -1], len(x))  # With no intercept, turning a pair round changes nothing.
    svm = LinearSVC(C=_C, fit_intercept=False, dual=False)
    svm.fit(scaler.transform(x) * sign[:, None], sign, pair_weight / pair_weight.mean())
    return make_pipeline(scaler, svm)


def fit_plain(values: Floats, labels: Ints, usable: Bools, weight: Floats, seed: int) -> Pipeline:
    """The paper's classifier: scikit-learn's RBF SVM as it comes."""
    x, (row, _) = _pairs(values, labels, usable)
    kept = np.random.default_rng(seed).permutation(len(x))[:_MOST_KERNEL_PAIRS]
    scaler = _scaler(x)
    x = scaler.transform(x[kept])
    svm = SVC().fit(np.vstack([x, -x]), np.repeat([1, -1], len(x)), np.tile(weight[row[kept]], 2))
    return make_pipeline(scaler, svm)


def _pairs(values: Floats, labels: Ints, usable: Bools) -> tuple[Floats, tuple[Ints, ...]]:
    """The label's features less each rival's, and which row and rival that is."""
    is_rival = np.arange(usable.shape[1]) != labels[:, None]
    contested = is_rival & usable & selected(usable, labels)[:, None]  # type: ignore[arg-type]
    at = (contested if contested.sum() >= 2 else is_rival).nonzero()
    return selected(values, labels)[at[0]] - values[at], at


def _scaler(x: Floats) -> StandardScaler:
    scaler = StandardScaler(with_mean=False).fit(x)
    # A pair could as well be the other way round, so the spread is taken about 0.
    spread = np.sqrt(np.square(x, dtype=float).mean(axis=0))
    scaler.scale_ = np.where(spread > 1e-6, spread, 1)
    return scaler
