"""Reference bias: references that favour one engine for reasons that no candidate can show.

A post-edit favours the output that it was made from, and some documents were translated by editing
one engine's output though the data does not say so. The n-gram network gets both as nuisance inputs
while it learns, so that it does not credit them to the features. In use they are 0.
"""

from dataclasses import dataclass

import numpy as np

from selector.arrays import Floats, Ints
from training.corpus.blocks import numbered
from training.features.training_set import TrainingSet

_REACH = 10  # A row's neighbours: so many on each side, within its document.
_SUSPECT = 2.5  # Deviations of favour at which a row counts half.


@dataclass(frozen=True)
class ReferenceBias:
    """All are 0 for an ordinary row."""

    favour: Floats  # [rows, engines]: how far its neighbours' references favour it, in deviations.
    edited: Floats  # [rows, engines]: positive for the output that was edited; sums to 0.

    @property
    def trust(self) -> Floats:
        """[rows]: near 0 in a document that favours one engine far more than the others do."""
        return 1 / (1 + (np.abs(self.favour).max(axis=1) / _SUSPECT) ** 4)

    @property
    def nuisance_inputs(self) -> Floats:
        """[rows * engines, 2]"""
        return np.dstack([self.favour / 2, self.edited]).reshape(-1, 2).astype(np.float32)


def trust_in_rows(data: TrainingSet) -> Floats:
    """[rows]: `ReferenceBias.trust`, where it is the translations that judge the outputs."""
    matters = data.judge.by_overlap and data.translation_weight.any()
    return measure_bias(data).trust if matters else np.ones(len(data.block))


def measure_bias(data: TrainingSet) -> ReferenceBias:
    engines, translated = data.usable.shape[1], data.translation_weight > 0
    counts = [
        [each.contested.total(values) for values in (each.in_reference, 1 - each.in_reference)]
        for each in data.batches
    ]
    hits, misses = np.concatenate(counts, axis=1).sum(axis=3) * translated[:, None]
    shown = np.array([[each.edited_from == e for e in range(engines)] for each in data.examples])
    # A stated post-edit favours its engine for a known reason, and says nothing about its document.
    unstated = shown.sum(axis=1) == 0
    ordinary = translated & (unstated | ~(unstated & translated).any())
    document = numbered([each.document for each in data.examples])

    def centred(values: Floats) -> Floats:
        return values - np.median(values[ordinary], axis=0)

    nearby = centred(
        _log_odds(*(_around(each * unstated[:, None], document) for each in (hits, misses)))
    )
    favour = centred(nearby - nearby.mean(axis=1, keepdims=True))
    deviation = 1.48 * np.median(np.abs(favour[ordinary]), axis=0)  # Of a normal distribution.
    edited = shown - shown.mean(axis=1, keepdims=True)
    return ReferenceBias(favour / np.maximum(deviation, 0.05), edited)


def _log_odds(hits: Floats, misses: Floats) -> Floats:
    return np.log((hits + 1) / (misses + 5))


def _around(values: Floats, document: Ints) -> Floats:
    """[rows, engines]: the sum of `values` over each row's neighbours."""
    order = np.argsort(document, kind="stable")
    document, at = document[order], np.arange(len(order))
    start = np.maximum(at - _REACH, document.searchsorted(document))
    stop = np.minimum(at + _REACH + 1, document.searchsorted(document, side="right"))
    running = np.pad(values[order].cumsum(axis=0), ((1, 0), (0, 0)))
    return np.maximum((running[stop] - running[start])[np.argsort(order)] - values, 0)
