"""Reads data, memory and logs into a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from selector.errors import DataError
from selector.request import Request, from_fields
from selector.text.clean import clean
from selector.text.row import prepare
from training.corpus.decisions import Decision, Decisions
from training.corpus.example import Corpus, Example, Translation
from training.corpus.likeness import closest, text_key
from training.readers import Record, Skipped, Wanted, read


def assemble(
    data: Sequence[Path], wanted: Wanted, memory: Sequence[Path] = (), logs: Sequence[Path] = ()
) -> Corpus:
    """A row of `data` that lacks engine outputs gets them from the logs, or serves as memory."""
    engines, notes = wanted.engines, list[str]()
    items = list(read(data, wanted))
    records = dict(usable(items, notes))
    asking = (each for each in records.values() if logs and _asks_log(each, engines))
    decisions = Decisions(logs, engines, {text_key(each.source) for each in asking})

    examples, unmatched, joined = [], [], 0
    for number, record in records.items():
        own = _request(record, engines) if _is_complete(record, engines) else None
        logged = (
            decisions.behind(record.source, record.target) if _asks_log(record, engines) else None
        )
        if logged and own and not _same_output(own, logged):
            logged = None  # The source came again, after this row's time.
        if logged and not logged.complete:
            logged = None  # An engine that gave no output has not lost to the others.
        if request := own or (logged and logged.request):
            joined += logged is not None
            signals = _signals(record, engines) or (logged.request.signals if logged else None)
            document = record.document or (logged.request.document if logged else None)
            request = request._replace(signals=signals, document=document)
            examples.append(_example(number, record, engines, request, logged))
        else:
            unmatched.append(record)
    notes += _join_notes(joined, unmatched, decisions, bool(logs))
    if unmatched and not examples:
        why = "give --log, or name the columns with --engines"
        if logs:
            why = "no source is in the log" + " with every output" * bool(decisions.incomplete)
        if decisions.other_engines:
            why = "the log is about other engines, so name those with --engines"
        raise DataError(f"{data[0]} has no output of {', '.join(engines)}; {why}")
    remembered = usable(read(memory, replace(wanted, memory=True)), notes)
    translations = _memory(chain(unmatched, (record for _, record in remembered)), examples)
    return Corpus(engines, examples, translations, len(items), notes)


def usable(items: Iterable[Record | Skipped], notes: list[str]) -> Iterator[tuple[int, Record]]:
    """The records with their places. At the end, `notes` gets a count for each reason to skip."""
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
    """A row that comes with all the outputs may still lack the propensity of the one shown."""
    one_shown = record.post_edit is not False or record.score is not None or len(record.scores) == 1
    return not _is_complete(record, engines) or (one_shown and record.propensity is None)


def _request(record: Record, engines: Sequence[str]) -> Request:
    fields = [record.source, *(record.candidates[engine] for engine in engines)]
    try:
        return from_fields(fields, engines, record.unknowns)
    except DataError as error:
        raise DataError(f"{record.where}: {error}") from None


def _same_output(request: Request, logged: Decision) -> bool:
    shown = (each.candidates[logged.shown] for each in (request, logged.request))
    return len(set(map(text_key, shown))) == 1


def _signals(record: Record, engines: Sequence[str]) -> list[Mapping[str, float]] | None:
    return [record.signals.get(engine, {}) for engine in engines] if record.signals else None


def _example(
    number: int, record: Record, engines: Sequence[str], request: Request, logged: Decision | None
) -> Example:
    shown = engines.index(record.edited_from) if record.edited_from else None
    propensity = record.propensity
    if logged and shown in (None, logged.shown):
        shown, propensity = logged.shown, logged.propensity
    scores = [record.scores.get(engine) for engine in engines]
    if shown is not None and scores[shown] is None:
        scores[shown] = record.score
    scored = set(scores) != {None}
    edited = bool(record.target) and record.post_edit is not False
    if edited and shown is None:
        shown = closest(request.candidates, record.target)
    # The propensity is the shown output's, and says nothing of a score for another.
    if not edited and (not scored or (shown is not None and scores[shown] is None)):
        propensity = None
    return Example(
        number,
        request,
        prepare(*request),
        clean(record.target) if record.target else None,
        shown if edited else None,
        propensity,
        request.document,
        tuple(scores) if scored else (),
        record.where,
    )


def _memory(records: Iterable[Record], examples: Sequence[Example]) -> list[Translation]:
    """A text that an example has too gets its spelling, so that both are held out together."""
    sources = {text_key(each.row.source): each.row.source for each in examples}
    targets = {text_key(each.reference): each.reference for each in examples if each.reference}
    return [
        Translation(
            sources.get(text_key(each.source)) or clean(each.source),
            targets.get(text_key(each.target)) or clean(each.target),
        )
        for each in records
        if each.target
    ]


def _join_notes(
    joined: int, unmatched: Sequence[Record], decisions: Decisions, logged: bool
) -> Iterator[str]:
    if logged:
        yield f"Matched {joined:,} of {joined + len(unmatched):,} rows to the log."
    why = "their source is not in the log" if logged else "they lack some engine's output"
    why += ", or an engine was not asked or failed" * bool(decisions.incomplete)
    if own := [each for each in unmatched if each.target]:
        yield f"{len(own):,} translations serve as memory only: {why} (first at {own[0].where})."
    if own := [each for each in unmatched if not each.target]:
        why += ", or was answered in several ways" * logged
        yield f"Left out {len(own):,} scores: {why} (first at {own[0].where})."
    if decisions.other_engines:
        yield f"Left out {decisions.other_engines:,} log entries: they are about other engines."
    if decisions.unreadable:
        yield f"Left out {decisions.unreadable:,} log lines that were cut off or damaged."
