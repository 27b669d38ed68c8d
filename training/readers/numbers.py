"""Scores, signals and propensities, as people and spreadsheets write them."""

import math
import re

from selector.errors import DataError

_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null"})
_THUMBS = {"true": 1.0, "false": 0.0, "👍": 1.0, "👎": 0.0}
_DECORATION = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")  # Emoji style and skin tones.


def number(text: str, column: str) -> float | None:
    """Return the value of a cell, or None if the cell says that there is none."""
    text = text.strip()
    word = _DECORATION.sub("", text).lower()
    if word in _MISSING or word in _THUMBS:
        return _THUMBS.get(word)
    plain = word.replace("−", "-").removesuffix("%")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        raise DataError(
            f"{column} is {text!r}, which could be {text.replace(',', '.')} or "
            f"{text.replace(',', '')}. Write it in one of those ways."
        )
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise DataError(f"{column} is {text[:40]!r}. Give a number such as 0.8, or leave it empty.")
    return value / 100 if "%" in text else value


def chance(text: str) -> float:
    """Return a propensity."""
    try:
        value = float(text.strip().removesuffix("%").replace(",", ".")) / (
            100 if "%" in text else 1
        )
    except ValueError:
        value = 0.0
    if not 0 < value <= 1:
        raise DataError(
            f"propensity is {text[:40]!r}. Give a chance above 0 and at most 1, "
            "such as 0.9 or 90%, or leave it empty."
        )
    return value
