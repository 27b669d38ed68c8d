"""Each engine's record per phrase: how often it wrote it, and how often a reference agreed."""

import numpy as np

from selector.arrays import Hashes
from selector.features.family import Columns, Family
from selector.table import Table
from selector.text.batch import Batch
from selector.text.tokens import pair_hash

# The table's columns: log(1 + times written); the share of those times that the translation had the
# phrase too, less the usual share; and the same for the times when it was contested.
WRITTEN, AGREED, AGREED_IF_CONTESTED = range(3)


def keys(batch: Batch) -> Hashes:
    """[2, ORDERS, words]: each n-gram as written by its own engine, and by any."""
    grams = batch.tokens.grams[:, batch.first :]
    return np.array([pair_hash(batch.side[batch.first :].astype(np.uint32), grams), grams])


def columns(batch: Batch, table: Table) -> Columns:
    own, anyone = table[keys(batch)].transpose(0, 3, 1, 2)  # Each [columns, ORDERS, words]
    return Columns(
        word={
            "word_record": anyone[AGREED, 0],
            "word_record_in_dispute": anyone[AGREED_IF_CONTESTED, 0],
            "bigram_record_in_dispute": anyone[AGREED_IF_CONTESTED, 1],
        },
        phrase={
            "own_times_written": own[WRITTEN],
            "own_record": own[AGREED],
            "own_record_in_dispute": own[AGREED_IF_CONTESTED],
            "times_written": anyone[WRITTEN],
            "record": anyone[AGREED],
            "record_in_dispute": anyone[AGREED_IF_CONTESTED],
        },
    )


FAMILY = Family(
    "how often an engine’s phrase was right before",
    columns,
    ("record.npz",),
    Table.load,
    local=True,
)
