"""A row as a caller gives it, checked against the model's engines."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from selector.errors import DataError

LONGEST_SEGMENT = 100_000  # Characters.

Unknowns = Mapping[str, Sequence[str] | str | None]


class Request(NamedTuple):
    source: str
    candidates: Sequence[str]
    unknowns: Sequence[Sequence[str] | None] | None = None  # By engine.


def from_row(row: Sequence[str] | Mapping[str, Any], engines: Sequence[str]) -> Request:
    """From the source and then each candidate, or from a mapping that names them."""
    if isinstance(row, tuple | list):
        return from_fields(row, engines)
    if isinstance(row, Mapping):
        return from_mapping(row, engines)
    if isinstance(row, str | bytes | set) or not hasattr(row, "__iter__"):
        raise DataError(f"expected a sequence or mapping of {_expected(engines)}; got {row!r:.40}")
    return from_fields(tuple(row), engines)


def from_mapping(
    row: Mapping[str, Any], engines: Sequence[str], unknowns: Unknowns | None = None
) -> Request:
    """From named fields. An engine's list in `unknowns` replaces the one that the row has."""
    if missing := [name for name in ("source", *engines) if name not in row]:
        raise DataError(f"no field {missing[0]!r}; expected {_expected(engines)}")
    listed = {name: row[key] for name in engines if (key := f"{name}_unknowns") in row}
    if isinstance(by_engine := row.get("unknowns"), Mapping):
        listed |= by_engine
    listed |= unknowns or {}
    # An engine that failed is often stored as null.
    candidates = ["" if row[name] is None else row[name] for name in engines]
    return from_fields([row["source"], *candidates], engines, listed)


def from_fields(
    fields: Sequence[str], engines: Sequence[str], unknowns: Unknowns | None = None
) -> Request:
    if len(fields) != len(engines) + 1:
        raise DataError(
            f"expected {len(engines) + 1} fields ({_expected(engines)}) but got {len(fields)}; "
            "give the source and then one candidate per engine"
        )
    for at, text in enumerate(fields):
        if not isinstance(text, str) or len(text) > LONGEST_SEGMENT:
            raise _refusal(("source", *engines)[at], text)
    if not unknowns:
        return Request(fields[0], fields[1:])
    if not isinstance(unknowns, Mapping):
        raise DataError(
            f"expected unknown words by engine, as {{{engines[-1]!r}: [...]}}; got {unknowns!r:.40}"
        )
    if strangers := unknowns.keys() - engines:
        raise DataError(f"unknown words for {min(strangers)!r}, which is not in {list(engines)}")
    return Request(fields[0], fields[1:], [_words(name, unknowns.get(name)) for name in engines])


def _words(engine: str, given: object) -> list[str] | None:
    if given is None or isinstance(given, str):
        return None if given is None else given.split()
    if isinstance(given, Collection) and all(isinstance(word, str) for word in given):
        return list(given)
    raise DataError(f"expected a list of {engine}'s unknown words but got {given!r:.40}")


def _refusal(name: str, text: object) -> DataError:
    if isinstance(text, str):
        return DataError(
            f"{name} has {len(text):,} characters, and the limit is {LONGEST_SEGMENT:,}; "
            "split the text into sentences"
        )
    return DataError(f"expected text for {name} but got {text!r:.40}")


def _expected(engines: Sequence[str]) -> str:
    return ", ".join(("source", *engines))
