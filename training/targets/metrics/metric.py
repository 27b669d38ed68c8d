"""A corpus metric as two halves: counts per sentence, and a formula over their sums."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from selector.arrays import Floats

_AT_ONCE = 500  # Rows. sacrebleu holds every reference's n-grams while it counts.
_NUDGE = 1e-4


@dataclass(frozen=True)
class Metric:
    name: str
    counter: Any  # sacrebleu's metric.
    formula: Callable[[Floats], Floats]  # From sums [counts, ...] to scores [...].
    sign: int = 1  # -1 where a lower score is better.

    @property
    def signature(self) -> str:
        self.counter.num_refs = 1
        return str(self.counter.get_signature())

    def count(self, candidates: Sequence[Sequence[str]], references: Sequence[str]) -> Floats:
        """[rows, engines, counts], from each row's candidates and its reference."""
        counts = []
        starts = range(0, len(references), _AT_ONCE)
        for start in tqdm(starts, "Counting", disable=None, leave=False):
            rows = slice(start, start + _AT_ONCE)
            prepared = self.counter._cache_references([references[rows]])
            own = [
                [self._count_one(text, reference) for text in texts]
                for texts, reference in zip(candidates[rows], prepared, strict=True)
            ]
            counts.append(np.array(own, np.float64))
        return np.concatenate(counts)

    def _count_one(self, text: str, reference: Any) -> list[float]:
        prepared = self.counter._preprocess_segment(text)
        return self.counter._compute_segment_statistics(prepared, reference)

    def score(self, sums: Floats) -> Floats:
        """sacrebleu's score for sums [..., counts]."""
        return self.formula(np.moveaxis(sums, -1, 0))

    def merit(self, sums: Floats) -> Floats:
        """The score, turned so that more is better."""
        return self.sign * self.score(sums)

    def gradient(self, sums: Floats) -> Floats:
        """[counts]: what one more of each count adds to the merit."""
        step = np.diag(np.maximum(sums, 1) * _NUDGE)
        return (self.merit(sums + step) - self.merit(sums)) / step.diagonal()
