"""Scores, signals and propensities, as people and spreadsheets write them."""

import re
from contextlib import suppress

from selector.errors import DataError
from selector.signals import parse_number

_WORDS: dict[str, float | None] = {"true": 1.0, "false": 0.0, "👍": 1.0, "👎": 0.0}
_WORDS |= dict.fromkeys(("-", "na", "n/a", "#n/a", "none"))
_DECORATION = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")  # Emoji style and skin tones.


def number(text: str, column: str) -> float | None:
    """Return the value of a cell, or None if the cell says that there is none."""
    text = text.strip()
    if (word := _DECORATION.sub("", text).lower()) in _WORDS:
        return _WORDS[word]
    value = parse_number(text.removesuffix("%"), column)
    return value / 100 if value and text.endswith("%") else value


def chance(text: str) -> float:
    """Return a propensity. Its comma cannot stand for thousands."""
    with suppress(DataError):
        if 0 < (value := number(text.replace(",", "."), "propensity") or 0) <= 1:
            return value
    raise DataError(
        f"propensity is {text[:40]!r}. Give a chance above 0 and at most 1, "
        "such as 0.9 or 90%, or leave it empty."
    )
