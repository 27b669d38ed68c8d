"""Mistakes often start partway, where an export was appended, so tests look at runs of rows."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from scipy.stats import rankdata

from training.corpus.example import Example
from training.corpus.likeness import phrases, resemblances

T = TypeVar("T")

_MOST = 60  # A mistake that fits between so many is too small a share to do harm.
_REMEMBERED = 200  # Rows, after which a text counts as new again.
_SENTENCE = 9  # Words and pairs of words: five words.
_NUMBER = re.compile(r"\d+")


def stretches(examples: Sequence[T], size: int = 30) -> Iterator[Sequence[T]]:
    """Runs of `size` rows, spread over the data and ending with its last row."""
    step = max(size // 2, len(examples) // _MOST)
    for start in reversed(range(len(examples) - size, -1, -step)):
        yield examples[start : start + size]


def where(rows: Sequence[Example]) -> str:
    numbers = [each.number + 1 for each in rows]
    return f"in rows {min(numbers):,} to {max(numbers):,}"


def independent(examples: Sequence[Example]) -> list[Example]:
    """The rows of which a run is a fair sample, as the tests assume.

    Sixty rows of one template, or of one error message, are one observation. Short labels often
    match exactly or not at all, so they count only if there is little else. And at the ends of a
    file that is sorted by a score all rows are extreme, so such a file is shuffled.
    """
    fresh = list(_fresh(examples))
    long = [each for each in fresh if len(phrases(each.row.source)) >= _SENTENCE]
    rows = long if len(long) >= min(len(fresh), _REMEMBERED) / 2 else fresh
    return random.Random(0).sample(rows, len(rows)) if _is_sorted(rows) else rows


def _fresh(examples: Sequence[Example]) -> Iterator[Example]:
    """The rows in which two engines wrote mostly pairs of words that they had not just written."""
    for start in range(0, len(examples), _REMEMBERED):
        seen = [set[str]() for _ in examples[0].row.candidates]
        for example in examples[start : start + _REMEMBERED]:
            new = 0
            for text, known in zip(example.row.candidates, seen, strict=True):
                found = phrases(_NUMBER.sub("0", text))
                pairs = {each for each in found if " " in each} or found
                new += len(pairs - known) > len(pairs) / 3
                known |= pairs
            if new > 1:
                yield example


def _is_sorted(examples: Sequence[Example]) -> bool:
    """Whether an engine's likeness to the translations rises or falls all along the rows.

    A mistake makes a step instead, which leaves at least half of the quarters level.
    """
    rows = [each for each in examples if each.reference not in (None, *each.row.candidates)]
    if len(rows) < _MOST:
        return False
    rows = rows[:: len(rows) // 4000 + 1]
    fit = np.array([resemblances(each.row.candidates, each.reference or "") for each in rows])
    # [parts, engines]: Spearman's correlation with the place, in all the rows and in each quarter.
    whole, *quarters = (
        12 * np.linspace(-0.5, 0.5, len(part)) @ rankdata(part, axis=0) / len(part) ** 2
        for part in (fit, *np.array_split(fit, 4))
    )
    follows = np.sign(whole) * quarters > 2 / (len(rows) / 4) ** 0.5  # By two standard errors.
    return bool(((np.abs(whole) > 0.6) & (follows.sum(axis=0) > 2)).any())
