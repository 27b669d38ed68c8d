"""What the references do that no candidate can foresee.

Some are literal and some are free. Some documents were translated by editing one engine's output,
whether or not the data says so. The evidence network is told these things while it learns, so that
it does not credit them to the features, and is then asked about an ordinary, neutral reference.
"""

from dataclasses import dataclass

import numpy as np

from selector.arrays import Bools, Floats
from training.features.extract import Features
from training.fit.sample import Sample

_NEIGHBOURS = np.r_[np.ones(10), 0, np.ones(10)]  # Rows that stand for a row's document.
_SUSPECT = 2.5  # Deviations of leaning at which a row counts half.


@dataclass(frozen=True)
class Leaning:
    """All are 0 for an ordinary row."""

    literalness: Floats  # [rows]: how much of any candidate's own wording the reference has.
    nearby_literalness: Floats  # [rows]
    nearby_favour: Floats  # [rows, engines]: how far the neighbours lean to it, in deviations.
    edited: Floats  # [rows, engines]: positive for the output that was edited; sums to 0.

    @property
    def trust(self) -> Floats:
        """[rows]: near 0 in a document that favours one engine far more than the others do."""
        return 1 / (1 + (np.abs(self.nearby_favour).max(axis=1) / _SUSPECT) ** 4)

    def inputs(self, by_document: bool) -> Floats:
        """[rows * engines, 4]"""
        per_row = self.literalness[:, None], self.nearby_literalness[:, None]
        columns = np.broadcast_arrays(*per_row, self.nearby_favour / 2 * by_document, self.edited)
        return np.stack(columns, axis=-1).reshape(-1, len(columns)).astype(np.float32)


def measure_leaning(sample: Sample, features: Features, known: Bools) -> Leaning:
    """Measured on the rows `known` alone."""
    rows, engines = sample.usable.shape
    hits, misses = (
        features.disputes.total(values, rows, engines).sum(axis=2) * known[:, None]
        for values in (features.agreed, 1 - features.agreed)
    )
    shown = np.array([[each.edited_from == e for e in range(engines)] for each in sample.examples])
    edited = shown - shown.mean(axis=1, keepdims=True)
    # A stated post-edit leans for a known reason, and says nothing about its document.
    unstated = ~shown.any(axis=1, keepdims=True)

    def centred(values: Floats) -> Floats:
        return values - np.median(values[known], axis=0)

    own = centred(_log_odds(hits.sum(axis=1) / engines, misses.sum(axis=1) / engines))
    nearby = centred(_log_odds(_around(hits * unstated), _around(misses * unstated)))
    favour = centred(nearby - nearby.mean(axis=1, keepdims=True))
    deviation = 1.48 * np.median(np.abs(favour[known]), axis=0)  # Of a normal distribution.
    return Leaning(own, nearby.sum(axis=1), favour / np.maximum(deviation, 0.05), edited)


def _log_odds(hits: Floats, misses: Floats) -> Floats:
    return np.log((hits + 1) / (misses + 5))


def _around(values: Floats) -> Floats:
    half = len(_NEIGHBOURS) // 2
    return np.apply_along_axis(np.convolve, 0, values, _NEIGHBOURS)[half:-half]
