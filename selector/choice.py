"""The answer for one row."""

from dataclasses import dataclass

MODEL, BEST_ENGINE, EXPLORE = "model", "rule:best-engine", "explore"


@dataclass(frozen=True, slots=True)
class Choice:
    """The chosen candidate. `str(choice)` is its text."""

    text: str
    engine: str
    confidence: float  # The probability that no other candidate is better.
    reason: str  # "model", "explore", or "rule:" and the rule's name.
    propensity: float = 1.0  # The chance that this candidate had of being shown.
    explanation: tuple[tuple[str, float], ...] = ()  # Features and their part in the lead.

    def __str__(self) -> str:
        return self.text
