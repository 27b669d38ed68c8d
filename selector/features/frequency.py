"""How common each word is in the language at large, which a few thousand references cannot tell."""

from selector.features.family import Columns, Family
from selector.table import Table
from selector.text.batch import Batch


def columns(batch: Batch, table: Table) -> Columns:
    frequency = table[batch.tokens.lower[batch.first :]][:, 0]
    # Low when the text is not in the table's language, which the general model may not be told.
    usual = batch.sum_candidates(frequency).sum(axis=1) / batch.sizes.sum(axis=1)
    return Columns(
        word={"frequency": frequency},
        place={"usual_frequency": usual.take(batch.row[batch.first :])},
    )


FAMILY = Family("how common a word is", columns, ("frequency.npz",), Table.load, local=True)
