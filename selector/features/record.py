"""Each engine's record per phrase: how often it wrote it, and how often a reference agreed."""

import numpy as np

from selector.arrays import Hashes
from selector.features.columns import Assets, Columns
from selector.text.batch import Batch
from selector.text.tokens import pair_hash

# The table's columns: log(1 + times written), and the share of those that a reference agreed with,
# less the usual share; then that share for the times when another engine wrote something else.
WRITTEN, AGREED, AGREED_IN_DISPUTE = range(3)


def keys(batch: Batch) -> Hashes:
    """[2, ORDERS, words]: each n-gram as written by its own engine, and by any."""
    grams = batch.tokens.grams[:, batch.first :]
    return np.array([pair_hash(batch.side[batch.first :].astype(np.uint32), grams), grams])


def columns(batch: Batch, assets: Assets) -> Columns:
    own, anyone = assets["record"][keys(batch)].transpose(0, 3, 1, 2)  # Each [3, ORDERS, words]
    return Columns(
        word={
            "word_record": anyone[AGREED, 0],
            "word_record_in_dispute": anyone[AGREED_IN_DISPUTE, 0],
            "bigram_record_in_dispute": anyone[AGREED_IN_DISPUTE, 1],
        },
        phrase={
            "own_times_written": own[WRITTEN],
            "own_record": own[AGREED],
            "own_record_in_dispute": own[AGREED_IN_DISPUTE],
            "times_written": anyone[WRITTEN],
            "record": anyone[AGREED],
            "record_in_dispute": anyone[AGREED_IN_DISPUTE],
        },
    )
