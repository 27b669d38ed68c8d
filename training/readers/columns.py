"""What the columns of a table mean, whichever format holds it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from selector import languages
from selector.engines import engine_named, plain_name
from selector.errors import DataError
from selector.signals import signal_column
from training.readers import numbers
from training.readers.record import Reason, Record, Skipped, Wanted

_TARGETS = ("reference", "post_edit", "target")
# What a spreadsheet makes of a sentence that starts with - or =, or of a failed look-up.
_ERRORS = frozenset({"#NAME?", "#VALUE!", "#REF!", "#N/A", "#ERROR!"})
# The columns in which tools mark a translation as unfinished, and how.
_YES, _NO = "true|yes|y|x|1(.0)?|fuzzy|wahr|sant|vrai", "false|no|n|0(.0)?|falsch|falskt|faux"
_DRAFT = r".*\bfuzzy\b.*|needs.*|new|initial|draft|rejected|un(translated|confirmed)"
_UNFINISHED = {"fuzzy": _YES, "needsreview": _YES, "approved": _NO, "confirmed": _NO}
_UNFINISHED |= dict.fromkeys(("state", "status", "flags"), _DRAFT)


@dataclass(frozen=True)
class Layout:
    """The known columns of a table, by their standard names."""

    wanted: Wanted
    positions: Mapping[str, int]
    marks: tuple[str, ...]  # The columns that may say that a translation is unfinished.
    scores: Mapping[str, str]  # The engine of each `ENGINE_score` column.
    signals: Mapping[str, tuple[str, str]]  # The engine and name of each signal's column.

    @property
    def has_translations(self) -> bool:
        return not self.positions.keys().isdisjoint(_TARGETS)

    @property
    def has_scores(self) -> bool:
        return bool(self.scores) or "score" in self.positions


def _signal(column: str, wanted: Wanted) -> tuple[str, str] | None:
    """Return the engine and the signal that a column such as `smt_signal_qe` names."""
    column = re.sub(r"(?i)[\s_-]+signal[\s_-]+", "_signal_", column, count=1)
    return None if wanted.memory else signal_column(column, wanted.engines)


def find(header: Sequence[str], wanted: Wanted) -> dict[str, list[int]]:
    """Return the positions of each known column. Language codes stand in for missing names."""
    known = ["source", *_TARGETS, "edited_from", "propensity", "document"]
    known += (f"{engine}_unknowns" for engine in wanted.engines)
    if not wanted.memory:
        known += ("score", "shown", *(f"{engine}_score" for engine in wanted.engines))
    names = {plain_name(name): name for name in (*known, *wanted.engines)}
    found: dict[str, list[int]] = {}
    others: dict[str, list[int]] = {}
    for position, cell in enumerate(header):
        signal = _signal(cell, wanted)
        name = names.get(plain_name(cell)) or (signal and "_signal_".join(signal))
        (found if name else others).setdefault(name or cell, []).append(position)
    for given, language in ((("source",), wanted.source_lang), (_TARGETS, wanted.target_lang)):
        if found.keys().isdisjoint(given):
            for tag in languages.closest(others, language):
                found.setdefault(given[-1], []).extend(others.pop(tag))
    return found


def layout(header: Sequence[str], where: str, wanted: Wanted, *, partial: bool = False) -> Layout:
    """Interpret a header, or raise DataError with what it lacks.

    A `partial` header belongs to one row alone, which may lack both a translation and a score.
    """
    found = find(header, wanted)
    if "reference" in found or "post_edit" in found:
        found.pop("target", None)
    marks = {
        name: at for at, cell in enumerate(header) if (name := plain_name(cell)) in _UNFINISHED
    }
    table = Layout(
        wanted,
        positions=marks | {name: positions[0] for name, positions in found.items()},
        marks=tuple(name for name in marks if not engine_named(name, wanted.engines)),
        scores={name: e for e in wanted.engines if (name := f"{e}_score") in found},
        signals={name: signal for name in found if (signal := _signal(name, wanted))},
    )
    missing = [engine for engine in wanted.engines if engine not in found]
    if twice := next((name for name in found if len(found[name]) > 1), None):
        first, second, *_ = (header[position] for position in found[twice])
        problem = f"both {first!r} and {second!r} could be the {twice} column. Rename one."
    elif "source" not in found and not wanted.memory:
        problem = "no 'source' column. Give that name to the column of source text."
    elif not (table.has_translations or table.has_scores or partial):
        problem = "no 'reference' or 'post_edit' column. Give one of those names to the "
        problem += "translations." if wanted.memory else "translations, or ENGINE_score to scores."
    elif 0 < len(missing) < len(wanted.engines):
        problem = f"no column for the engine {' or '.join(map(repr, missing))}. "
        problem += "Add it, or name your engines with --engines."
    else:
        return table
    listed = ", ".join(repr(cell[:40]) for cell in header[:30] if cell) or "none"
    raise DataError(f"{where}: {problem} Columns found: {listed}.")


def record(cells: Sequence[str], table: Layout, where: str) -> Record | Skipped:
    """Interpret one row, which has a cell for every column."""
    row = {name: cell for name, at in table.positions.items() if (cell := cells[at]).strip()}
    try:
        return _record(row, table, where)
    except DataError as error:
        raise DataError(f"{where}: {error}") from None


def _record(row: dict[str, str], table: Layout, where: str) -> Record | Skipped:
    """`row` holds only the cells that are filled."""
    wanted = table.wanted
    score, scores = _scores(row, table)
    kind = next((name for name in _TARGETS if name in row), None)
    marks = ((_UNFINISHED[name], row.get(name, "").strip().lower()) for name in table.marks)
    if kind and table.marks and any(re.fullmatch(*mark) for mark in marks):
        if score is None and not scores:
            return Skipped(where, Reason.UNCONFIRMED)
        kind = None
    if not kind and score is None and not scores:
        return Skipped(where, Reason.NO_SCORE if table.has_scores else Reason.NO_TARGET)
    if "source" not in row and not wanted.memory:
        return Skipped(where, Reason.NO_SOURCE)
    source, target = row.get("source", ""), row[kind] if kind else ""
    candidates = {e: row.get(e, "") for e in wanted.engines if e in table.positions}
    if not _ERRORS.isdisjoint((source, target, *candidates.values())):
        return Skipped(where, Reason.SPREADSHEET_ERROR)
    if not kind and candidates and not any(candidates.values()):  # Such as a row of totals.
        return Skipped(where, Reason.NO_OUTPUT)

    unused_edit = "reference" in row and "post_edit" in row
    edited = kind == "post_edit" or (bool(kind) and "edited_from" in row and not unused_edit)
    origin = chance = None
    if not unused_edit or score is not None:  # Else both describe a post-edit that is not used.
        origin = _engine(row, "edited_from", wanted)
        chance = numbers.chance(row["propensity"]) if "propensity" in row else None
    if not origin and not kind:
        origin = _engine(row, "shown", wanted)
    elif not origin and (edited or score is not None):  # Here `shown` may mean something else.
        origin = engine_named(row.get("shown", ""), wanted.engines)
    signals: dict[str, dict[str, float]] = {}
    for column, (engine, name) in table.signals.items():
        if (value := numbers.number(row.get(column, ""), column)) is not None:
            signals.setdefault(engine, {})[name] = value
    return Record(
        where,
        source,
        target,
        candidates,
        unknowns={
            engine: tuple(row.get(column, "").split())
            for engine in wanted.engines
            if (column := f"{engine}_unknowns") in table.positions
        },
        post_edit=None if kind == "target" and not edited else edited,
        edited_from=origin,
        propensity=chance,
        document=row.get("document", "").strip() or None,
        scores=scores,
        score=score,
        signals=signals,
    )


def _scores(row: dict[str, str], table: Layout) -> tuple[float | None, dict[str, float]]:
    """Return the score of the output that was shown, and the score of each engine."""
    scores = {e: numbers.number(row.get(name, ""), name) for name, e in table.scores.items()}
    try:
        score = numbers.number(row["score"], "score") if "score" in row else None
    except DataError:
        if not table.has_translations:
            raise
        score = None  # Exports of translations have such a column for other things.
    return score, {engine: value for engine, value in scores.items() if value is not None}


def _engine(row: dict[str, str], column: str, wanted: Wanted) -> str | None:
    if column not in row or not wanted.engines:
        return None
    if engine := engine_named(row[column], wanted.engines):
        return engine
    raise DataError(
        f"{column} is {row[column][:40]!r}, which is none of the engines "
        f"({', '.join(wanted.engines)}). Correct it, or leave it empty if it is not known."
    )
