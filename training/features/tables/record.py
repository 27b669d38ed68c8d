"""The table of `selector.features.record`."""

from collections.abc import Iterable

import numpy as np

from selector.arrays import Floats
from selector.features import record
from selector.model.artifacts import Arrays
from selector.model.ngrams import disputed_share
from selector.text.batch import Batch
from training.features.tables.material import Material
from training.features.tables.tally import Tally, merge, tally

_FEWEST = 1.5  # Phrases written once are most of the table and say next to nothing.
_PRIOR = 2  # Imagined occurrences with the usual share of agreement.


def count(batches: Iterable[tuple[Batch, Floats, Floats]]) -> Tally:
    """Tally one block, from batches with their `agreed` [ORDERS, words] and weights [rows]."""
    parts = [
        (record.keys(batch), agreed, disputed_share(batch), weights[batch.row[batch.first :]])
        for batch, agreed, weights in batches
    ]
    keys, agreed, disputed, weight = (
        np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)
    )
    written = (keys[1] != 0) * weight.astype(np.float32)  # [ORDERS, words]
    in_dispute = written * disputed
    agreed_in_dispute = np.maximum(agreed - (1 - disputed), 0) / np.maximum(disputed, 1e-6)
    columns = (
        written,
        _surplus(agreed, written),
        in_dispute,
        _surplus(agreed_in_dispute, in_dispute),
    )
    return tally(keys.ravel(), (np.tile(column.ravel(), 2) for column in columns))


def build(material: Material) -> Arrays:
    keys, (written, surplus, in_dispute, surplus_in_dispute) = merge([*material.records.values()])
    values = np.empty((len(keys), 3), np.float16)
    values[:, record.WRITTEN] = np.log1p(written)
    values[:, record.AGREED] = surplus / (written + _PRIOR)
    values[:, record.AGREED_IN_DISPUTE] = surplus_in_dispute / (in_dispute + _PRIOR)
    kept = written > _FEWEST
    return {"keys": keys[kept], "values": values[kept]}


def _surplus(agreed: Floats, weight: Floats) -> Floats:
    """Agreement beyond what is usual for the order in this block."""
    usual = (agreed * weight).sum(axis=1) / np.maximum(weight.sum(axis=1), 1)
    return (agreed - usual[:, None]) * weight
