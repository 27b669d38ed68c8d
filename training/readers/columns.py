"""What the columns of a table mean, whichever format holds it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from selector import languages
from selector.errors import DataError
from training.readers.record import NO_SOURCE, NO_TARGET, SPREADSHEET_ERROR, Record, Skipped, Wanted

_TARGETS = ("reference", "post_edit", "target")
_DETAILS = ("edited_from", "propensity", "document")
# What a spreadsheet makes of a sentence that starts with - or =, or of a failed look-up.
_ERRORS = frozenset({"#NAME?", "#VALUE!", "#REF!", "#N/A", "#ERROR!"})


def _plain(name: str) -> str:
    """Return a name without its case and punctuation: `Post-edit ` and `post_edit` are one."""
    return re.sub(r"[\s_\-\ufeff]", "", name).casefold()


def engine_named(name: str, wanted: Wanted) -> str | None:
    """Return the engine that has this name, as `wanted` spells it."""
    if name in wanted.engines:
        return name
    return next((engine for engine in wanted.engines if _plain(engine) == _plain(name)), None)


def _known(wanted: Wanted) -> dict[str, str]:
    """Return every column name that has a meaning, by its plain form."""
    unknowns = [f"{engine}_unknowns" for engine in wanted.engines]
    names = ("source", *_TARGETS, *_DETAILS, *unknowns, *wanted.engines)
    return {_plain(name): name for name in names}


def find(header: Sequence[str], wanted: Wanted) -> dict[str, list[int]]:
    """Return the positions of each known column. Language codes stand in for missing names."""
    names = _known(wanted)
    found: dict[str, list[int]] = {}
    others: dict[str, list[int]] = {}
    for position, cell in enumerate(header):
        name = names.get(_plain(cell))
        (found if name else others).setdefault(name or cell, []).append(position)
    for name, given, language in (
        ("source", ("source",), wanted.source_lang),
        ("target", _TARGETS, wanted.target_lang),
    ):
        if found.keys().isdisjoint(given):
            for tag in languages.closest(others, language):
                found.setdefault(name, []).extend(others.pop(tag))
    return found


@dataclass(frozen=True)
class Layout:
    """Where a table keeps each thing: positions in a row, or None for a column it lacks."""

    wanted: Wanted
    used: frozenset[int]
    candidates: tuple[tuple[str, int], ...]
    unknowns: tuple[tuple[str, int], ...]
    source: int | None
    reference: int | None
    post_edit: int | None
    target: int | None  # A translation that may or may not be a post-edit.
    edited_from: int | None
    propensity: int | None
    document: int | None


def layout(header: Sequence[str], where: str, wanted: Wanted) -> Layout:
    """Interpret a header, or raise DataError with what it lacks."""
    found = find(header, wanted)
    if problem := _problem(found, header, wanted):
        listed = ", ".join(repr(cell[:40]) for cell in header[:30] if cell) or "none"
        raise DataError(f"{where}: {problem} Columns found: {listed}.")
    at = {name: positions[0] for name, positions in found.items()}
    if "reference" in at or "post_edit" in at:
        at.pop("target", None)
    engines = wanted.engines
    return Layout(
        wanted,
        used=frozenset(at.values()),
        candidates=tuple((engine, at[engine]) for engine in engines if engine in at),
        unknowns=tuple((e, at[f"{e}_unknowns"]) for e in engines if f"{e}_unknowns" in at),
        **{name: at.get(name) for name in ("source", *_TARGETS, *_DETAILS)},
    )


def _problem(found: dict[str, list[int]], header: Sequence[str], wanted: Wanted) -> str | None:
    for name, positions in found.items():
        if len(positions) > 1:
            first, second = (header[position] for position in positions[:2])
            return f"both {first!r} and {second!r} could be the {name} column. Rename one."
    if "source" not in found and not wanted.memory:
        return "no 'source' column. Give that name to the column of source text."
    if found.keys().isdisjoint(_TARGETS):
        return "no 'reference' or 'post_edit' column. Give one of those names to the translations."
    missing = [engine for engine in wanted.engines if engine not in found]
    if 0 < len(missing) < len(wanted.engines):
        return (
            f"no column for the engine {' or '.join(map(repr, missing))}. "
            "Add it, or name your engines with --engines."
        )
    return None


def record(cells: Sequence[str], at: Layout, where: str) -> Record | Skipped:
    """Interpret one row, which has a cell for every column."""
    source, reference, post_edit, target, edited_from, propensity, document = (
        "" if at.source is None else cells[at.source],
        "" if at.reference is None else cells[at.reference],
        "" if at.post_edit is None else cells[at.post_edit],
        "" if at.target is None else cells[at.target],
        "" if at.edited_from is None else cells[at.edited_from].strip(),
        "" if at.propensity is None else cells[at.propensity].strip(),
        "" if at.document is None else cells[at.document].strip(),
    )
    edited: bool | None
    if reference.strip():
        if post_edit.strip():  # These two describe the post-edit, which is not used.
            edited_from = propensity = ""
        target, edited = reference, bool(edited_from)
    elif post_edit.strip():
        target, edited = post_edit, True
    elif target.strip():
        edited = True if edited_from else None
    else:
        return Skipped(where, NO_TARGET)
    if not at.wanted.memory and not source.strip():
        return Skipped(where, NO_SOURCE)
    candidates = {engine: cells[position] for engine, position in at.candidates}
    if not _ERRORS.isdisjoint((source, target, *candidates.values())):
        return Skipped(where, SPREADSHEET_ERROR)
    return Record(
        where,
        source,
        target,
        candidates,
        unknowns={engine: tuple(cells[position].split()) for engine, position in at.unknowns},
        post_edit=edited,
        edited_from=_engine(edited_from, where, at.wanted) if edited_from else None,
        propensity=_probability(propensity, where) if propensity else None,
        document=document or None,
    )


def _engine(name: str, where: str, wanted: Wanted) -> str | None:
    if (engine := engine_named(name, wanted)) or not wanted.engines:
        return engine
    raise DataError(
        f"{where}: edited_from is {name[:40]!r}, which is none of the engines "
        f"({', '.join(wanted.engines)}). Correct it, or leave it empty if it is not known."
    )


def _probability(text: str, where: str) -> float:
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        value = 0.0
    if not 0 < value <= 1:
        raise DataError(
            f"{where}: propensity is {text[:40]!r}. Give a chance above 0 and at most 1, "
            "such as 0.9 or 90%, or leave it empty."
        )
    return value
