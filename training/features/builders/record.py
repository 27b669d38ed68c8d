"""The table of `selector.features.record`."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from selector.arrays import Arrays, Floats, Hashes
from selector.features import record
from selector.model.ngrams import contested_share
from training.features.tokenised import Block, TokenisedCorpus, batches

Tally = tuple[Hashes, Floats]  # Sorted, distinct keys, and sums for them as [columns, keys].

_FEWEST = 1.5  # Phrases written once are most of the table and say next to nothing.
_PRIOR = 2  # Imagined occurrences with the usual share of agreement.
_tallies = WeakKeyDictionary[Block, Tally]()  # A block is counted once for all the folds.


def build(corpus: TokenisedCorpus) -> Arrays:
    tallies = [_count(block, corpus) for block in corpus.blocks.values() if block.examples]
    keys, sums = zip(*tallies, (np.empty(0, np.uint32), np.empty((4, 0))), strict=True)
    distinct, totals = _tally(np.concatenate(keys), np.concatenate(sums, axis=1))
    written, surplus, contested, surplus_if_contested = totals
    values = np.empty((len(distinct), 3), np.float16)
    values[:, record.WRITTEN] = np.log1p(written)
    values[:, record.AGREED] = surplus / (written + _PRIOR)
    values[:, record.AGREED_IF_CONTESTED] = surplus_if_contested / (contested + _PRIOR)
    kept = written > _FEWEST
    return {"keys": distinct[kept], "values": values[kept]}


def _count(block: Block, corpus: TokenisedCorpus) -> Tally:
    if block in _tallies:
        return _tallies[block]
    parts = [
        (record.keys(batch), agreed, contested_share(batch), weight[batch.row[batch.first :]])
        for batch, agreed, rows in batches(block.examples, corpus.tokenizers)
        for weight in [block.weight[rows].astype(np.float32)]
    ]
    keys, agreed, share, weight = (np.concatenate(each, -1) for each in zip(*parts, strict=True))
    written = (keys[1] != 0) * weight  # [ORDERS, words]
    contested = written * share
    agreed_if_contested = np.maximum(agreed - (1 - share), 0) / np.maximum(share, 1e-6)
    columns = (
        written,
        _surplus(agreed, written),
        contested,
        _surplus(agreed_if_contested, contested),
    )
    _tallies[block] = _tally(keys.ravel(), (np.tile(column.ravel(), 2) for column in columns))
    return _tallies[block]


def _surplus(agreed: Floats, weight: Floats) -> Floats:
    """Agreement beyond what is usual for the order in this block."""
    usual = (agreed * weight).sum(axis=1) / np.maximum(weight.sum(axis=1), 1)
    return (agreed - usual[:, None]) * weight


def _tally(keys: Hashes, columns: Iterable[Floats]) -> Tally:
    distinct, entry = np.unique(keys, return_inverse=True)
    sums = [np.bincount(entry, column, len(distinct)).astype(np.float32) for column in columns]
    return distinct, np.array(sums)
