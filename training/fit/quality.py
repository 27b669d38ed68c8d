"""Fits the quality estimate: a ridge regression over the features of whole candidates."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from selector.model.manifest import QualitySpec
from selector.model.sentences import CONSTANT, EXPECTED_UTILITY
from training.features.extract import Features
from training.features.training_set import TrainingSet
from training.fit import graphs

_PENALTY = 300.0  # In rows: with far fewer, the estimate stays near the mean.
_REFERENCE_ROWS = 50  # So many post-edits weigh as much as all the references, and more far more.


def fit_quality(
    data: TrainingSet, features: Features, families: Sequence[str]
) -> tuple[QualitySpec, bytes] | None:
    """None if the quality of no candidate is known."""
    if not (known := ~np.isnan(data.quality)).any():
        return None
    names = [name for name in features.names(families) if name not in (EXPECTED_UTILITY, CONSTANT)]
    x, y = features.values(names)[known], data.quality[known]
    lowest, highest = data.judge.quality_range or (float(y.min()), float(y.max()))
    # An independent reference differs from an output in far more than an editor would change.
    edited, weight = data.judge.edited(data.examples)[known.nonzero()[0]], np.ones(len(y))
    if edited.any() and not edited.all():
        weight[~edited] = min(1, _REFERENCE_ROWS**2 / edited.sum() / (~edited).sum())
    model = make_pipeline(StandardScaler(), Ridge(_PENALTY))
    model.fit(x.astype(float), y, ridge__sample_weight=weight)
    spec = QualitySpec(names, data.judge.quality_meaning, lowest, highest)
    return spec, graphs.export_regression(model, x)
