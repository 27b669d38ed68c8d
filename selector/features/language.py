"""An interpolated Kneser-Ney language model of the user's own translations."""

import numpy as np

from selector.features.family import Columns, Family
from selector.table import Table
from selector.text.batch import Batch
from selector.text.tokens import ORDERS

# The table's columns: log(1 + count); the discounted probability of the n-gram's last word; and,
# for the n-gram as a context, the probability that it keeps from shorter contexts.
COUNT, DISCOUNTED, KEPT = range(3)
_UNSEEN = 1e-6


def columns(batch: Batch, table: Table) -> Columns:
    found = table[batch.tokens.grams[:, batch.first - 1 :]]  # [ORDERS, 1 + words, columns]
    probability = found[:, 1:, DISCOUNTED].copy()  # [ORDERS, words]
    passed_down = 1 - found[:-1, :-1, KEPT]
    probability[0] += _UNSEEN
    for order in range(1, ORDERS):
        probability[order] += passed_down[order - 1] * probability[order - 1]
    log_probability = np.log(probability + _UNSEEN**2)
    return Columns(
        word={
            "unigram_log_prob": log_probability[0],
            "bigram_log_prob": log_probability[1],
            "ngram_log_prob": log_probability[-1],
        },
        phrase={"reference_count": found[:, 1:, COUNT]},
    )


FAMILY = Family(
    "a language model of your translations", columns, ("language.npz",), Table.load, local=True
)
