"""Numbers from outside, such as a decoder's score or CometKiwi, as features."""

from collections.abc import Sequence

import numpy as np

from selector.arrays import Bools, Floats
from selector.features.family import Columns
from selector.model.manifest import SignalSpec
from selector.text.row import Row

PREFIX = "signal_"
_FURTHEST = 6.0  # Standard deviations. Further out, a value is more likely a mistake than news.
_FAR = 4  # Times as far from the mean as any value in training.


def columns(rows: Sequence[Row], engines: Sequence[str], specs: Sequence[SignalSpec]) -> Columns:
    return Columns(candidate={PREFIX + each.name: _standard(rows, engines, each) for each in specs})


def read(rows: Sequence[Row], engines: int, name: str) -> Floats:
    """[rows, engines]: the signal as it was given, and NaN where it was not."""
    given = (row.signals or [{}] * engines for row in rows)
    return np.array([[own.get(name, np.nan) for own in row] for row in given], float)


def off_scale(rows: Sequence[Row], engines: Sequence[str], spec: SignalSpec) -> bool:
    """Whether some row's signal is ignored, since it is on another scale than in training."""
    return bool(_off_scale(_deviations(rows, engines, spec), spec).any())


def _deviations(rows: Sequence[Row], engines: Sequence[str], spec: SignalSpec) -> Floats:
    mean, deviation = (
        np.array([by_engine.get(engine, np.nan) for engine in engines])
        for by_engine in (spec.mean, spec.deviation)
    )
    with np.errstate(over="ignore"):
        return (read(rows, len(engines), spec.name) - mean) / deviation


def _off_scale(deviations: Floats, spec: SignalSpec) -> Bools:
    """[rows, engines]. One value a little outside the trained range may be a very bad output's, so
    it counts unless the row's others are outside too."""
    size = np.abs(deviations) / max(spec.reach, _FURTHEST)
    return (size > _FAR) | ((size > 1) & ~(size <= 1).any(axis=1, keepdims=True))


def _standard(rows: Sequence[Row], engines: Sequence[str], spec: SignalSpec) -> Floats:
    values = _deviations(rows, engines, spec)
    values = np.where(_off_scale(values, spec), np.nan, values.clip(-_FURTHEST, _FURTHEST))
    known = ~np.isnan(values)
    # A missing value takes the mean of the row's others, so that it favours nobody. An engine that
    # never has this signal stays at 0, which lets the other engines' values count against it.
    usual = np.nansum(values, axis=1) / np.maximum(known.sum(axis=1), 1)
    return np.where(known, values, usual[:, None] * [engine in spec.mean for engine in engines])
