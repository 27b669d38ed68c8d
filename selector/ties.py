"""Ties under a model that treats all engines alike. The order of the columns must not decide."""

from collections.abc import Sequence
from itertools import compress

from selector.checks import Screening

_TIE = 1e-6  # Confidences this close differ only by rounding.


def keep_best_twins(
    candidates: Sequence[str], screening: Screening, worst_first: Sequence[int]
) -> Screening:
    """Of engines that wrote the same text, keep the preferred one. The checks keep the first."""
    if screening.reason or all(screening.usable):
        return screening
    engine_of = {candidates[engine]: engine for engine in worst_first}
    kept = {engine_of[text] for text in compress(candidates, screening.usable)}
    return screening._replace(usable=tuple(engine in kept for engine in range(len(candidates))))


def break_tie(
    candidates: Sequence[str], screening: Screening, confidence: Sequence[float], best: int
) -> int:
    """Of the candidates that are as good as `best`, the one whose text comes first."""
    usable = compress(range(len(confidence)), screening.usable)
    tied = [engine for engine in usable if abs(confidence[engine] - confidence[best]) < _TIE]
    return min(tied, key=candidates.__getitem__, default=best)
