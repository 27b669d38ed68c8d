"""From each word's favourite head to a tree."""

import numpy as np
from numpy.typing import NDArray

from selector.syntax.parses import Indices


def summits(heads: Indices, longest: int) -> Indices:
    """Where following heads for ever leads each word: to its root, or to a word on a cycle.

    Every word on a cycle is the summit of some word. No sentence may exceed `longest` words.
    """
    for _ in range(longest.bit_length()):
        heads = heads[heads]
    return heads


def break_cycles(heads: Indices, arcs: NDArray[np.float32]) -> Indices:
    """Make a tree of one sentence's `heads`, [words], of which exactly one is a root.

    `arcs`, [words, words], is the log-probability of each head for each word. While there are
    cycles, the word on one that loses least by it moves to a head that the root reaches.
    """
    heads = heads.copy()
    while True:
        summit = summits(heads, len(heads))
        rooted = heads[summit] == summit
        if rooted.all():
            return heads
        circling = summit[~rooted]
        gains = arcs[circling] - arcs[circling, heads[circling], None]  # [circling, words]
        word, head = divmod(int(np.where(rooted, gains, -np.inf).argmax()), len(heads))
        heads[circling[word]] = head
