"""Which rows go together: in blocks for cross-validation, and in groups for resampling.

Rows of one document are alike, so splitting them up would flatter a gain and narrow its interval.
"""

import logging
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from selector.arrays import Bools, Ints
from selector.errors import DataError
from training.corpus.example import Example
from training.corpus.likeness import text_key

BLOCKS = 5
_FEWEST_BLOCKS = 3
_DISTINCTIVE = 30  # Characters. A shorter translation can recur by chance.
_RUN = 25  # Consecutive rows that stand in for a document where the data names none.
_FEWEST_GROUPS = 12  # With fewer, resampling says little about the spread.

logger = logging.getLogger(__name__)


def assign_blocks(
    examples: Sequence[Example], scarce: Bools, count: int = BLOCKS, telling: Bools | bool = True
) -> Ints:
    """[rows]: runs of rows. A document stays whole, and a repeated text joins its first occurrence.

    The `scarce` rows are shared out evenly on their own, wherever in the history they are. Only
    `telling` rows count towards a block's size, so that no block is all of an outage.
    """
    firsts = _first_occurrences(examples)
    documents: list[Hashable] = [examples[first].document or first for first in firsts]
    counted = (np.bincount(firsts, minlength=len(firsts)) > 0) & telling
    blocks = _deal(documents, counted, scarce, count)
    deciding = scarce & [each.is_open for each in examples]
    if len(np.unique(blocks[deciding])) < _FEWEST_BLOCKS:
        logger.warning(
            "There are too few documents to keep each whole, so rows are split in order."
        )
        blocks = _deal(firsts, np.bincount(firsts, deciding, len(firsts)) > 0, deciding, count)
    if len(np.unique(blocks[deciding])) < _FEWEST_BLOCKS:
        raise DataError("too little data: the rows repeat so much that none can be held out")
    return blocks


def assign_groups(examples: Sequence[Example]) -> Ints:
    """[rows]: documents, or runs of rows where there are none or few. Repeats go together."""
    firsts = _first_occurrences(examples)
    run = min(_RUN, max(1, len(examples) // _FEWEST_GROUPS))
    groups = numbered([examples[first].document or first // run for first in firsts])
    return groups if groups.max() >= _FEWEST_GROUPS else numbered([at // run for at in firsts])


def numbered(names: Sequence[Hashable]) -> Ints:
    """A number for each name, in order of first occurrence."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(each, len(numbers)) for each in names])


def _first_occurrences(examples: Sequence[Example]) -> list[int]:
    """For each row, the first one that a chain of shared sources or references links it to."""
    by_source: dict[str, int] = {}
    by_reference: dict[str, int] = {}
    linked = DisjointSet(range(len(examples)))
    for at, example in enumerate(examples):
        linked.merge(at, by_source.setdefault(text_key(example.row.source), at))
        if example.reference and len(example.reference) >= _DISTINCTIVE:
            linked.merge(at, by_reference.setdefault(text_key(example.reference), at))
    firsts: dict[int, int] = {}
    return [firsts.setdefault(linked[at], at) for at in range(len(examples))]


def _deal(units: Sequence[Hashable], counted: Bools, scarce: Bools, count: int) -> Ints:
    """Deal out whole `units` in order, so that each block gets about as many `counted` rows."""
    unit = numbered(units)
    has_scarce = np.bincount(unit, scarce) > 0
    block = np.zeros(len(has_scarce), int)
    for kind in (has_scarce, ~has_scarce):
        size = np.bincount(unit, counted)[kind]
        block[kind] = (size.cumsum() - size / 2) * count // max(size.sum(), 1)
    return np.minimum(block, count - 1)[unit]
