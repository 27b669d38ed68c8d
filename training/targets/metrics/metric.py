"""A corpus metric as two halves: counts per sentence, and a formula over their sums."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from tqdm import tqdm

from selector.arrays import Floats

UNSPACED = {"zh", "yue", "ja", "th", "lo", "km", "my", "bo"}  # No spaces part their words.
_NUDGE = 1e-4


@dataclass(frozen=True)
class Metric:
    name: str
    formula: Callable[[Floats], Floats]  # From sums [counts, ...] to scores [...].
    signature: str
    sign: int = 1  # -1 where a lower score is better.
    is_mean: bool = False  # Of the user's scores, whose scale may be any.

    def score(self, sums: Floats) -> Floats:
        """The corpus score for sums [..., counts]."""
        return self.formula(np.moveaxis(sums, -1, 0))

    def objective(self, sums: Floats) -> Floats:
        """The score, turned so that more is better."""
        return self.sign * self.score(sums)

    def gradient(self, sums: Floats) -> Floats:
        """[counts]: what one more of each count adds to the objective."""
        step = np.diag(np.maximum(np.abs(sums), 1) * _NUDGE)
        return (self.objective(sums + step) - self.objective(sums)) / step.diagonal()


@dataclass(frozen=True)
class SacreMetric(Metric):
    """A metric whose counts sacrebleu takes from translations."""

    counter: Any = field(kw_only=True)
    spaced: Callable[[str], str] = field(default=str, kw_only=True)  # Applied to each text first.

    def count(self, candidates: Sequence[Sequence[str]], references: Sequence[str]) -> Floats:
        """[rows, engines, counts], from each row's candidates and its reference."""
        counter, counts = self.counter, []
        bar = tqdm(references, "Counting", disable=None, leave=False)
        for texts, reference in zip(candidates, bar, strict=True):
            (wanted,) = counter._cache_references([[self.spaced(reference)]])
            own = (" ".join(self.words(text)) for text in texts)
            counts.append([counter._compute_segment_statistics(text, wanted) for text in own])
        return np.array(counts, np.float64)

    def words(self, text: str) -> list[str]:
        return self.counter._preprocess_segment(self.spaced(text)).split()


def signature_of(counter: Any) -> str:
    counter.num_refs = 1
    return str(counter.get_signature())
