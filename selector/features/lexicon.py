"""How well each word translates a source word, by tables from the user's own translations."""

import numpy as np

from selector.arrays import Floats, Hashes, Ints, gather
from selector.features.family import Columns, Family
from selector.table import Table
from selector.text.batch import Batch
from selector.text.tokens import Tokens, pair_hash

# The table's columns: P(target | source), P(source | target), and the first of those as a share of
# the source word's likeliest translation.
FORWARD, BACKWARD, RELATIVE = range(3)

BAND = 16  # Source words that a target word may come from. A band keeps the cost linear.
_OFFSETS = np.arange(BAND)[:, None]
_STEPS = _OFFSETS.astype(np.float32)
_TENSION = 4  # How strongly word order is expected to follow the source's.


def links(tokens: Tokens, words: slice, source: Ints) -> tuple[Hashes, Hashes, Floats]:
    """For the tokens `words`, whose source segments are `source`, the band opposite each.

    Returns the source stems, the keys of the pairs and the prior of each link, as [BAND, words].
    """
    length, sizes = tokens.lengths.take(source), tokens.lengths + 1.0
    size = sizes.take(source)
    opposite = (tokens.position[words] + 0.5) / sizes.take(tokens.segment[words]) * size
    low = np.maximum(np.minimum(opposite.astype(np.intp) - BAND // 2, length - BAND), 0)
    stems = gather(tokens.stems, tokens.starts.take(source) + low + _OFFSETS)
    in_source = length.astype(np.float32) > _STEPS  # A short source does not fill the band.
    distance = np.abs((low + 0.5 - opposite).astype(np.float32) + _STEPS)
    prior = np.exp(distance * (-_TENSION / size).astype(np.float32))
    prior *= in_source
    prior /= prior.sum(axis=0) + 1e-9
    return stems, pair_hash(stems, tokens.stems[words]) * in_source, prior


def columns(batch: Batch, table: Table) -> Columns:
    _, pairs, prior = links(batch.tokens, slice(batch.first, None), batch.row[batch.first :])
    found = table[pairs]  # [BAND, words, columns]
    best = np.sqrt(found.max(axis=0)).T
    return Columns(
        word={
            "translation_log_prob": np.log((found[..., FORWARD] * prior).sum(axis=0) + 1e-4),
            "best_translation": best[FORWARD],
            "best_back_translation": best[BACKWARD],
            "usual_translation": best[RELATIVE],
        },
        candidate={"back_translation": batch.sum_at_equal_length(best[BACKWARD])},
    )


FAMILY = Family("word translations learned from your data", columns, ("lexicon.npz",), Table.load)
