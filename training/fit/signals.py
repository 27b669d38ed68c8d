"""Finds the signals in the training rows, and the scale of each."""

import numpy as np

from selector.model import signals
from selector.model.manifest import SignalSpec
from training.corpus.outliers import is_wild
from training.features.training_set import TrainingSet

_FEWEST_VALUES = 20  # Of one engine.
_ALIKE = 1.5  # The most that engines' deviations differ by, as a factor, on one scale.


def describe_signals(data: TrainingSet) -> list[SignalSpec]:
    rows, engines = [each.row for each in data.examples], np.array(data.settings.engines)
    specs = []
    for name in sorted({name for row in rows for own in row.signals or () for name in own}):
        values = signals.read(rows, len(engines), name)
        values[np.apply_along_axis(is_wild, 0, values)] = np.nan
        given = (~np.isnan(values)).sum(axis=0) >= _FEWEST_VALUES
        if not given.any():
            continue
        mean, deviation = np.nanmean(values[:, given], axis=0), np.nanstd(values[:, given], axis=0)
        # One metric for all outputs has one scale, and then an engine's higher mean is news. Each
        # decoder's own score has a scale of its own.
        if np.ptp(mean) <= deviation.min() and deviation.max() <= _ALIKE * deviation.min():
            mean[:], deviation[:] = mean.mean(), deviation.mean()
        deviation = np.maximum(deviation, 1e-9)
        reach = float(np.nanmax(np.abs(values[:, given] - mean) / deviation))
        means, deviations = (
            dict(zip(engines[given].tolist(), each.tolist(), strict=True))
            for each in (mean, deviation)
        )
        specs.append(SignalSpec(name, means, deviations, reach))
    return specs
