"""The table of `selector.features.record`."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from selector.arrays import Arrays, Floats, Hashes
from selector.features import record
from selector.model.ngrams import contested_share
from training.features.distinct import distinct
from training.features.tokenised import Block, TokenisedCorpus, batches

Tally = tuple[Hashes, Floats]  # Sorted, distinct keys, and sums for them as [columns, keys].

_FEWEST = 1.5  # Phrases written once are most of the table and say next to nothing.
_PRIOR = 2  # Imagined occurrences with the usual share of agreement.
_CUTS = np.arange(1, 16, dtype=np.uint32) << 28  # Merging a range of keys at a time saves memory.
_tallies = WeakKeyDictionary[Block, Tally]()  # A block is counted once for all the folds.


def build(corpus: TokenisedCorpus) -> Arrays:
    tallies = [_count(block, corpus) for block in corpus.blocks.values() if block.examples]
    tallies.append((np.empty(0, np.uint32), np.empty((4, 0), np.float32)))
    parts = map(_entries, zip(*map(_cut, tallies), strict=True))
    keys, values = map(np.concatenate, zip(*parts, strict=True))
    return {"keys": keys, "values": values}


def _cut(tally: Tally) -> Iterable[Tally]:
    keys, sums = tally
    at = keys.searchsorted(_CUTS)
    return zip(np.split(keys, at), np.split(sums, at, axis=1), strict=True)


def _entries(tallies: Iterable[Tally]) -> tuple[Hashes, Floats]:
    """The table's keys and values, from each block's sums for one range of keys."""
    by_block, sums = zip(*tallies, strict=True)
    keys, totals = _tally(np.concatenate(by_block), np.concatenate(sums, axis=1))
    kept = totals[0] > _FEWEST
    written, surplus, contested, surplus_if_contested = totals[:, kept]
    values = np.empty((len(written), 3), np.float16)
    values[:, record.WRITTEN] = np.log1p(written)
    values[:, record.AGREED] = surplus / (written + _PRIOR)
    values[:, record.AGREED_IF_CONTESTED] = surplus_if_contested / (contested + _PRIOR)
    return keys[kept], values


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


def _tally(hashes: Hashes, columns: Iterable[Floats]) -> Tally:
    keys, _, entry = distinct(hashes)
    sums = [np.bincount(entry, column, len(keys)).astype(np.float32) for column in columns]
    return keys, np.array(sums)
