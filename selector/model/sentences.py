"""The features of whole candidates, from which the SVM and the quality estimate pick theirs."""

from collections.abc import Sequence

import numpy as np

from selector.arrays import Floats
from selector.features.family import Columns
from selector.text.batch import Batch
from selector.text.tokens import ORDERS

EXPECTED_UTILITY = "expected_gain"  # As explanations call it. Always the first feature.
CONSTANT = "constant"


def names(columns: Columns, engines: Sequence[str]) -> list[str]:
    of_source = [f"source_{name}_for_" for name in columns.source]
    of_engines = (name + engine for engine in engines for name in ["is_", *of_source])
    return [EXPECTED_UTILITY, CONSTANT, *columns.candidate, *pooled_names(columns), *of_engines]


def pooled_names(columns: Columns) -> list[str]:
    """The features of words and phrases, summed or averaged over a candidate."""
    phrases = [f"{name}_{order + 1}gram" for name in columns.phrase for order in range(ORDERS)]
    means = (f"mean_{name}" for name in (*columns.word, *phrases))
    return [*(f"sum_{name}" for name in columns.word), *means]


def features(batch: Batch, columns: Columns) -> Floats:
    """[rows, engines, `names`], with the expected utility left at 0 for the network to fill in.

    Each engine has its own copy of the source's features, or they would cancel out in a pair.
    """
    rows, engines = batch.lengths.shape
    words, phrases = list(columns.word.values()), list(columns.phrase.values())
    sums = batch.sum_candidates(np.concatenate([np.array(words), *phrases]))
    own = np.concatenate([list(columns.candidate.values()), sums[: len(words)], sums / batch.sizes])
    of_engines = np.empty((1 + len(columns.source), rows), np.float32)
    of_engines[0], of_engines[1:] = 1, list(columns.source.values())

    end, width = 2 + len(own), len(of_engines)
    values = np.zeros((rows, engines, end + engines * width), np.float32)
    values[..., 2:end] = own.transpose(1, 2, 0)
    for engine in range(engines):
        values[:, engine, end + engine * width : end + (engine + 1) * width] = of_engines.T
    return values
