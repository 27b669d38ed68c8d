"""The translation of the nearest source in the memory, as a stand-in reference."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from selector.arrays import Floats, Hashes, Ints, ranges
from selector.features.family import Artifact, Columns, Family
from selector.table import Table, read_arrays
from selector.text.batch import Batch
from selector.text.tokens import ORDERS, Tokens, ngrams

INDEXED = 8  # The values of a signature by which it can be found.
_NEAR = 0.25  # The least similarity that is more than a shared stock phrase.
_SHUFFLES = np.cumprod(np.full((16, 1), 0x2C9277B5, np.uint32), axis=0, dtype=np.uint32)


@dataclass(frozen=True)
class Memory:
    """Earlier translations as hashes, found by MinHash. Entry 0 is empty and stands for none."""

    index: Table  # From a signature's value to an entry that has it.
    signatures: Hashes  # [entries, 16]
    forms: Hashes  # The translations' tokens, end to end.
    bounds: Ints  # [entries + 1]: where each starts.

    @classmethod
    def load(cls, artifact: Artifact) -> Self:
        signatures, forms, bounds = read_arrays(artifact, "signatures", "forms", "bounds")
        latest_first = signatures[::-1, :INDEXED].ravel()
        keys, at = np.unique(latest_first, return_index=True)
        entries = (len(signatures) - 1 - at // INDEXED).astype(np.int32)
        return cls(Table.of(keys, entries[:, None]), signatures, forms, bounds)

    def nearest(self, wanted: Hashes) -> tuple[Ints, Floats]:
        """For signatures [rows, 16], the nearest entry and the share of bigrams in common."""
        entries = self.index[wanted[:, :INDEXED]][..., 0]  # [rows, INDEXED]
        similarity = (self.signatures[entries] == wanted[:, None]).sum(axis=2) / len(_SHUFFLES)
        best = np.arange(len(wanted)), similarity.argmax(axis=1)
        near = similarity[best] >= _NEAR
        return entries[best] * near, similarity[best] * near

    def has(self, entries: Ints, grams: Hashes) -> Floats:
        """Whether the translation of each of `entries` [words] has `grams` [ORDERS, words]."""
        distinct = np.unique(entries)
        starts = self.bounds[distinct]
        which, at = ranges(starts, self.bounds[distinct + 1] - starts)
        known = ngrams(self.forms[at], at - starts[which])
        known_keys = np.sort(distinct[which].astype(np.int64) << 32 | known, axis=None)
        keys = entries.astype(np.int64) << 32 | grams
        return known_keys.take(known_keys.searchsorted(keys), mode="clip") == keys


def signatures(tokens: Tokens, segments: int) -> Hashes:
    """[segments, 16]: the MinHash of the bigrams of each of the first `segments`."""
    starts = tokens.starts[:segments]
    bigrams = tokens.grams[1, : starts[-1] + tokens.lengths[segments - 1] + 1]
    return np.minimum.reduceat(bigrams * _SHUFFLES, starts, axis=1).T


def columns(batch: Batch, memory: Memory) -> Columns:
    row = batch.row[batch.first :]
    entries, similarity = memory.nearest(signatures(batch.tokens, len(batch.rows)))
    support = np.zeros((ORDERS, len(row)), np.float32)
    if len(words := entries.take(row).nonzero()[0]):
        has = memory.has(entries[row[words]], batch.tokens.grams[:, batch.first + words])
        support[:, words] = has * similarity[row[words]]
    return Columns(
        word={"word_in_match": support[0]},
        place={"match_similarity": similarity.take(row)},
        phrase={"in_match": support},
    )


FAMILY = Family("near matches in your translation memory", columns, ("matches.npz",), Memory.load)
