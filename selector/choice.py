"""The answer for one row."""

from collections.abc import Sequence
from dataclasses import dataclass, field

MODEL, BEST_ENGINE, DOCUMENT, EXPLORE = "model", "rule:best-engine", "document", "explore"
ALONE = "rule:alone"  # No other engine was asked.


@dataclass(frozen=True, slots=True)
class Choice:
    """The chosen candidate. `str(choice)` is its text."""

    text: str
    engine: str
    confidence: float  # The probability that no other candidate is better.
    reason: str  # "model", "explore", or "rule:" and the rule's name.
    propensity: float = 1.0  # The chance that this candidate had of being shown.
    explanation: tuple[tuple[str, float], ...] = ()  # Features and their part in the margin.
    faults: tuple[str, ...] = ()  # The checks that the text fails, gravest first.
    quality: float | None = None  # The score that the text can expect, if the model can tell.
    # The faults of every candidate, in the order of `Selector.engines`.
    candidate_faults: Sequence[tuple[str, ...]] = field(default=(), repr=False, compare=False)
    # Likewise their signal `qe`, or None. Empty for a row without signals.
    candidate_qe: Sequence[float | None] = field(default=(), repr=False, compare=False)
    asked: tuple[str, ...] = field(default=(), compare=False)  # All but functions left uncalled.
    failed: tuple[str, ...] = field(default=(), repr=False, compare=False)  # Those that raised.

    def __str__(self) -> str:
        return self.text
