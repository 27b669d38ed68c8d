"""Which pieces of a text a masked language model must fill in, in each pass over it."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from selector.arrays import Bools
from selector.pretrained.settings import Settings


def masks(texts: Sequence[Sequence[int]], settings: Settings) -> list[Bools]:
    """[passes, pieces] for each of a row's distinct candidates, given as piece ids.

    No pass hides two neighbours. With few pieces to hide, two passes leave the model as much to go
    by as three do when every piece has its turn.
    """
    if settings.contested_only:
        return [_in_turns(len(own), 2) & own for own in _contested(texts)]
    return [_in_turns(len(ids), 3) for ids in texts]


def _in_turns(pieces: int, passes: int) -> Bools:
    return np.arange(pieces) % passes == np.arange(passes)[:, None]


def _contested(texts: Sequence[Sequence[int]]) -> list[Bools]:
    """The pieces that some candidate lacks, or has only after another piece."""
    bigrams = [list(pairwise([-1, *ids])) for ids in texts]
    writers = Counter(bigram for own in bigrams for bigram in set(own))
    return [np.array([writers[bigram] < len(texts) for bigram in own], bool) for own in bigrams]
