"""Finds scores for which lower is better, such as error counts and ranks."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import rankdata

from training.corpus.blocks import numbered
from training.corpus.example import Example
from training.corpus.likeness import resemblances
from training.corpus.validation.stretches import stretches, where

_MOST_ROWS = 3000
_STRETCH = 400  # Rows. People agree so loosely with a metric that fewer show little.
_ONCE, _AMONG_MANY = 2.5, 3.0  # Standard errors: for all rows, and for one of many stretches.


def inverted_scores(examples: Sequence[Example]) -> Iterator[str]:
    """An output that is nearer its translation should tend to score higher."""
    rows = [each for each in examples if each.reference and each.scores]
    whole = rows[:: len(rows) // _MOST_ROWS + 1]
    for run in (whole, *stretches(rows, _STRETCH)) if rows else ():
        if _agreement(run) < -(_ONCE if run is whole else _AMONG_MANY):
            yield (
                f"the scores seem to run the wrong way: {where(run)}, outputs that are nearer the "
                "translation score lower; negate error counts and ranks, so that higher is better"
            )


def _agreement(rows: Sequence[Example]) -> float:
    """Of the scores with the resemblance to the translation, in standard errors."""
    ranks = rankdata(np.array([each.scores for each in rows], float), axis=0, nan_policy="omit")
    fit = np.array([resemblances(each.row.candidates, each.reference or "") for each in rows])
    # Each engine is centred on its own, since a metric and people can disagree about a whole one.
    ranks -= ((~np.isnan(ranks)).sum(axis=0) + 1) / 2
    by_row = np.nansum(ranks * (fit - fit.mean(axis=0)), axis=1)
    # Rows that repeat a source are no fresh evidence.
    by_source = np.bincount(numbered([each.row.source for each in rows]), by_row)
    return by_source.sum() / max(np.linalg.norm(by_source), 1e-9)
