"""Signals: numbers about a candidate that come from outside, such as its decoder's score."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from selector.errors import DataError

Signals = Mapping[str, Mapping[str, Any] | None]  # As a caller gives them: by engine, then name.

_INFIX = "_signal_"
_FOR_FLOAT = str.maketrans(",−_", ".- ")  # `float` would take 1_0 for 10.
_MAYBE_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2},\d{3}")


def signal_column(column: str, engines: Sequence[str]) -> tuple[str, str] | None:
    """The engine and the lower-case name in `ENGINE_signal_NAME`. None for any other column."""
    column = column.strip().lower()
    if _INFIX in column:
        for engine in engines:
            before, _, name = column.partition(engine.lower() + _INFIX)
            if name and not before:
                return engine, name
    return None


def parse_number(value: Any, name: str) -> float | None:
    """A finite number, or None for an empty value, null or NaN. An error calls the value `name`."""
    spelled = value
    if isinstance(value, str):
        spelled = value.strip().lower()
        if _MAYBE_THOUSANDS.fullmatch(spelled):
            raise DataError(
                f"the comma in {name}'s {value!r} may stand for thousands; "
                "write decimals with a point, and thousands with nothing"
            )
        spelled = None if spelled in ("", "null") else spelled.translate(_FOR_FLOAT)
    if spelled is None:
        return None
    try:
        number = float(spelled)
        if not (math.isinf(number) or isinstance(value, bool | bytes)):
            return None if math.isnan(number) else number
    except (ValueError, TypeError, OverflowError):
        pass
    raise DataError(f"expected a finite number or nothing for {name} but got {value!r:.40}")


def from_nested(signals: Signals, engines: Sequence[str]) -> list[tuple[str, Any]]:
    """`{ENGINE: {NAME: value}}` as pairs of a column and its value."""
    if not isinstance(signals, Mapping) or not all(
        own is None or isinstance(own, Mapping) for own in signals.values()
    ):
        raise DataError(
            f"expected signals by engine and name, as {{{engines[-1]!r}: {{'score': 0.8}}}}; "
            f"got {signals!r:.40}"
        )
    pairs = [
        (f"{engine}{_INFIX}{name}", value)
        for engine, own in signals.items()
        for name, value in (own or {}).items()
    ]
    for column, _ in pairs:
        if not signal_column(column, engines):
            raise DataError(f"the signal {column!r} needs a name and one of {list(engines)}")
    return pairs


def by_engine(
    fields: Iterable[tuple[Any, Any]], engines: Sequence[str]
) -> tuple[dict[str, float], ...] | None:
    """Each engine's signals among pairs of a column and its value. None if there are none."""
    found: dict[str, dict[str, float]] = {}
    for column, value in fields:
        signal = signal_column(str(column), engines)
        if signal and (number := parse_number(value, column)) is not None:
            engine, name = signal
            if found.setdefault(engine, {}).setdefault(name, number) != number:
                raise DataError(f"{engine}'s signal {name!r} has two values; give it once")
    return tuple(found.get(engine, {}) for engine in engines) if found else None
