"""Which pieces of a text a masked language model is asked about, and which it may not see."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from selector.arrays import Bools
from selector.pretrained.settings import Settings

_STRIDE = 3


class Reading(NamedTuple):
    """One pass over a text. Both are [pieces]."""

    hidden: Bools
    asked: Bools


def readings(texts: Sequence[Sequence[int]], settings: Settings) -> list[list[Reading]]:
    """For each of a row's distinct candidates, given as piece ids."""
    if not settings.reads_once:
        phases = (np.arange(len(ids)) % _STRIDE == np.arange(_STRIDE)[:, None] for ids in texts)
        return [[Reading(each, each) for each in own] for own in phases]
    bigrams = [list(pairwise([-1, *ids])) for ids in texts]
    writers = Counter(gram for own in (*texts, *bigrams) for gram in set(own))
    return [
        [
            _contested(
                [(writers[piece], writers[before, piece]) for before, piece in own], len(texts)
            )
        ]
        for own in bigrams
    ]


def _contested(writers: list[tuple[int, int]], texts: int) -> Reading:
    """Ask about the pieces that some candidate lacks, or has after another piece.

    Of two such neighbours only one is hidden, the one that fewer wrote. The model sees the other,
    but still doubts it if it is wrong, since it was trained on text with some wrong pieces.
    `writers` has, for each piece, how many texts have it and how many have its bigram.
    """
    asked = np.array([bigram < texts for _, bigram in writers], bool)
    hidden = np.zeros(len(writers), bool)
    for at in sorted(np.flatnonzero(asked).tolist(), key=writers.__getitem__):
        hidden[at] = not hidden[max(at - 1, 0) : at + 2].any()
    return Reading(hidden, asked)
