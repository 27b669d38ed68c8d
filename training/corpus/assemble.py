"""Reads data, memory and logs into a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from selector.errors import DataError
from selector.request import Request, from_fields
from selector.text.clean import clean
from selector.text.row import prepare
from training.corpus.decisions import Decisions
from training.corpus.example import Corpus, Example, Translation
from training.corpus.keys import text_key
from training.corpus.origin import closest
from training.readers import Record, Skipped, Wanted, read


def assemble(
    data: Sequence[Path], wanted: Wanted, memory: Sequence[Path] = (), logs: Sequence[Path] = ()
) -> Corpus:
    """A row of `data` that lacks engine outputs gets them from the logs, or serves as memory."""
    engines, notes = wanted.engines, list[str]()
    items = list(read(data, wanted))
    records = dict(_usable(items, notes))
    asking = (each for each in records.values() if logs and _asks_log(each, engines))
    decisions = Decisions(logs, engines, {text_key(each.source) for each in asking})

    examples, unmatched, joined = [], [], 0
    for number, record in records.items():
        if _asks_log(record, engines) and (
            logged := decisions.behind(record.source, record.target)
        ):
            joined += 1
            origin = _origin(record, engines, logged.shown)
            chance = logged.propensity if origin == logged.shown else None
            examples.append(_example(number, record, logged.request, origin, chance))
        elif _is_complete(record, engines):
            request = _request(record, engines)
            origin = _origin(record, engines, request)
            examples.append(_example(number, record, request, origin, record.propensity))
        else:
            unmatched.append(record)
    notes += _join_notes(joined, unmatched, decisions, bool(logs))
    if unmatched and not examples:
        why = "give --log, or name the columns with --engines"
        if logs:
            why = "no source is in the log"
        if decisions.other_engines:
            why = "the log is about other engines, so name those with --engines"
        raise DataError(f"{data[0]} has translations but no output of {', '.join(engines)}; {why}")
    remembered = _usable(read(memory, replace(wanted, memory=True)), notes)
    translations = _memory(chain(unmatched, (record for _, record in remembered)), examples)
    return Corpus(engines, examples, translations, len(items), notes)


def _usable(items: Iterable[Record | Skipped], notes: list[str]) -> Iterator[tuple[int, Record]]:
    counts, first = Counter[str](), dict[str, str]()
    for number, item in enumerate(items):
        if isinstance(item, Skipped):
            counts[item.reason] += 1
            first.setdefault(item.reason, item.where)
        else:
            yield number, item
    notes += (f"Skipped {n:,} rows: {why} (first at {first[why]})." for why, n in counts.items())


def _is_complete(record: Record, engines: Sequence[str]) -> bool:
    return all(engine in record.candidates for engine in engines)


def _asks_log(record: Record, engines: Sequence[str]) -> bool:
    """A post-edit that comes with all the outputs may still lack the chance that it had."""
    edited = record.post_edit is not False
    return not _is_complete(record, engines) or (edited and record.propensity is None)


def _request(record: Record, engines: Sequence[str]) -> Request:
    fields = [record.source, *(record.candidates[engine] for engine in engines)]
    try:
        return from_fields(fields, engines, record.unknowns)
    except DataError as error:
        raise DataError(f"{record.where}: {error}") from None


def _origin(record: Record, engines: Sequence[str], clue: int | Request) -> int | None:
    """Whose output was edited: as stated, else as the log has it, else the nearest candidate."""
    if record.edited_from:
        return engines.index(record.edited_from)
    if record.post_edit is False:
        return None
    return clue if isinstance(clue, int) else closest(clue.candidates, record.target)


def _example(
    number: int, record: Record, request: Request, shown: int | None, chance: float | None
) -> Example:
    row, reference = prepare(*request), clean(record.target)
    return Example(number, request, row, reference, shown, chance, record.document)


def _memory(records: Iterable[Record], examples: Sequence[Example]) -> list[Translation]:
    """A text that an example has too gets its spelling, so that both are held out together."""
    sources = {text_key(each.row.source): each.row.source for each in examples}
    targets = {text_key(each.reference): each.reference for each in examples}
    return [
        Translation(
            sources.get(text_key(each.source)) or clean(each.source),
            targets.get(text_key(each.target)) or clean(each.target),
        )
        for each in records
    ]


def _join_notes(
    joined: int, unmatched: Sequence[Record], decisions: Decisions, logged: bool
) -> Iterator[str]:
    if logged:
        yield f"Matched {joined:,} of {joined + len(unmatched):,} translations to the log."
    if unmatched:
        why = "their source is not in the log" if logged else "they lack some engine's output"
        yield (
            f"{len(unmatched):,} translations serve as memory only: {why} "
            f"(first at {unmatched[0].where})."
        )
    if decisions.other_engines:
        yield f"Left out {decisions.other_engines:,} log entries: they are about other engines."
    if decisions.unreadable:
        yield f"Left out {decisions.unreadable:,} log lines that were cut off or damaged."
