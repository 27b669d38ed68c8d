"""Blocks of consecutive rows for cross-validation. Shuffled folds would flatter the result."""

import logging
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from selector.arrays import Bools, Ints
from training.corpus.example import Example
from training.corpus.keys import text_key

BLOCKS = 5
_TELLING = 30  # Characters. A shorter translation can recur by chance.

logger = logging.getLogger(__name__)


def assign_blocks(examples: Sequence[Example], counted: Bools, count: int = BLOCKS) -> Ints:
    """[rows]: a document stays whole, and a repeated text goes where it first occurred.

    Each block gets about as many of the distinct rows that are `counted`.
    """
    firsts = _first_occurrences(examples)
    distinct = np.bincount(firsts, counted, len(firsts)) > 0
    groups: list[object] = [examples[first].document or first for first in firsts]
    blocks = _fill(groups, distinct, count)
    telling = counted & [each.is_open for each in examples]
    if len(np.unique(blocks[telling])) < min(count, 3):
        logger.warning(
            "There are too few documents to keep each whole, so rows are split in order."
        )
        blocks = _fill(list(firsts), np.bincount(firsts, telling, len(firsts)) > 0, count)
    return blocks


def _first_occurrences(examples: Sequence[Example]) -> list[int]:
    """For each row, the first that shared sources or references link it to, in any steps."""
    by_source: dict[str, int] = {}
    by_reference: dict[str, int] = {}
    linked = DisjointSet(range(len(examples)))
    for at, example in enumerate(examples):
        linked.merge(at, by_source.setdefault(text_key(example.row.source), at))
        if len(example.reference) >= _TELLING:
            linked.merge(at, by_reference.setdefault(text_key(example.reference), at))
    firsts: dict[int, int] = {}
    return [firsts.setdefault(linked[at], at) for at in range(len(examples))]


def _fill(groups: list[object], counted: Bools, count: int) -> Ints:
    """Deal out the groups in order."""
    numbers: dict[object, int] = {}
    group = np.array([numbers.setdefault(each, len(numbers)) for each in groups])
    size = np.bincount(group, counted)
    block = (size.cumsum() - size / 2) * count // size.sum()
    return np.minimum(block, count - 1).astype(int)[group]
