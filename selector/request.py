"""A row as a caller gives it, checked against the model's engines."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from selector.errors import DataError
from selector.signals import Signals, by_engine, from_nested

LONGEST_SEGMENT = 100_000  # Characters.

Engine = Callable[[str], str | None]  # From a source to its translation.
Unknowns = Mapping[str, Sequence[str] | str | None]


class Request(NamedTuple):
    source: str
    candidates: Sequence[str]
    unknowns: Sequence[Sequence[str] | None] | None = None  # By engine.
    signals: Sequence[Mapping[str, float]] | None = None  # By engine, then lower-case name.
    id: object = None  # The caller's own name for the row.
    document: str | None = None
    # These engines' candidates are empty.
    not_asked: Mapping[str, Engine | None] = {}  # With their functions, if they can be asked.
    failed: tuple[str, ...] = ()  # Those that raised an error.

    @property
    def absent(self) -> tuple[str, ...]:
        return (*self.not_asked, *self.failed)

    def reordered(self, order: Sequence[int]) -> "Request":
        """With the engines at the places `order`."""
        return self._replace(
            candidates=[self.candidates[at] for at in order],
            unknowns=self.unknowns and [self.unknowns[at] for at in order],
            signals=self.signals and [self.signals[at] for at in order],
        )


def from_row(row: Sequence[str | Engine] | Mapping[str, Any], engines: Sequence[str]) -> Request:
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
    spared = _spared(row["not_asked"], engines) if "not_asked" in row else {}
    row = {**row, **spared} if spared else row
    if missing := [name for name in ("source", *engines) if name not in row]:
        raise DataError(f"no field {missing[0]!r}; expected {_expected(engines)}")
    listed = {name: row[key] for name in engines if (key := f"{name}_unknowns") in row}
    if isinstance(nested := row.get("unknowns"), Mapping):
        listed |= nested
    listed |= unknowns or {}
    # An engine that failed is often stored as null.
    candidates = ["" if row[name] is None else row[name] for name in engines]
    request = from_fields([row["source"], *candidates], engines, listed)
    if len(row) == len(engines) + 1:
        return request
    name = _optional(row, "document", "Document", "DOCUMENT")
    document = None if name is None else str(name)
    not_asked = {**request.not_asked, **spared}
    return Request(*request[:3], _signals(row, engines), row_id(row), document, not_asked)


def _spared(given: object, engines: Sequence[str]) -> dict[str, None]:
    """The engines that the field `not_asked` names."""
    names = given.split() if isinstance(given, str) else given or []
    if not isinstance(names, list | tuple) or not set(map(str, names)) < set(engines):
        raise DataError(f"not_asked takes some but not all of {list(engines)}; got {given!r:.40}")
    return dict.fromkeys(names)


def row_id(row: Mapping[str, Any]) -> object:
    return _optional(row, "id", "ID", "Id", "iD")


def _optional(row: Mapping[str, Any], *spellings: str) -> object:
    """None if the field is missing, empty or NaN."""
    for key in spellings:
        if key in row:
            value = row[key]
            is_blank = isinstance(value, str | float) and (value == "" or value != value)
            return None if is_blank else value
    return None


def _signals(row: Mapping[str, Any], engines: Sequence[str]) -> Sequence[dict[str, float]] | None:
    fields = list(row.items())
    if isinstance(nested := row.get("signals"), Mapping):  # As the log has them.
        known = {engine.lower() for engine in engines}
        fields += from_nested({k: v for k, v in nested.items() if str(k).lower() in known}, engines)
    return by_engine(fields, engines)


def from_fields(
    fields: Sequence[Any],
    engines: Sequence[str],
    unknowns: Unknowns | None = None,
    signals: Signals | None = None,
) -> Request:
    if len(fields) != len(engines) + 1:
        raise DataError(
            f"expected {len(engines) + 1} fields ({_expected(engines)}) but got {len(fields)}; "
            "give the source and then one candidate per engine"
        )
    functions = {}
    for at, text in enumerate(fields):
        if not isinstance(text, str) or len(text) > LONGEST_SEGMENT:
            if not (at and callable(text)):
                raise _refusal(("source", *engines)[at], text)
            functions[engines[at - 1]] = text
    if functions:
        fields = ["" if callable(text) else text for text in fields]
    return Request(
        fields[0],
        fields[1:],
        _lists(unknowns, engines) if unknowns else None,
        None if signals is None else by_engine(from_nested(signals, engines), engines),
        not_asked=functions,
    )


def checked_text(engine: str, output: object) -> str:
    if not isinstance(output, str) or len(output) > LONGEST_SEGMENT:
        raise _refusal(engine, output)
    return output


def _lists(unknowns: Unknowns, engines: Sequence[str]) -> list[list[str] | None]:
    if not isinstance(unknowns, Mapping):
        raise DataError(
            f"expected unknown words by engine, as {{{engines[-1]!r}: [...]}}; got {unknowns!r:.40}"
        )
    if strangers := unknowns.keys() - engines:
        raise DataError(f"unknown words for {min(strangers)!r}, which is not in {list(engines)}")
    return [_words(name, unknowns.get(name)) for name in engines]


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
