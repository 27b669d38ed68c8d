"""Chooses an engine for each entry of a file, and says which entries a person should review."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from selector.api import Selector
from selector.choice import Choice
from selector.errors import DataError, UsageError
from selector.request import Request, from_fields

Texts = Sequence[str]  # A source, and then each engine's output.
Faults = Sequence[tuple[str, ...]]  # By engine.


class Entry(NamedTuple):
    where: str
    id: str | None
    forms: Sequence[Texts]  # Several for a plural. One engine gives them all.
    flaws: Faults = ()  # What the file's format would reject.
    plain: Texts = ()  # For the log, if the forms have inline codes: as training reads them.


class Verdict(NamedTuple):
    request: Request  # As it is logged.
    choice: Choice
    engine: int
    review: tuple[str, ...]  # The reasons, if there are any.


def choose(
    entries: Sequence[Entry], document: str, selector: Selector, review_below: float | None
) -> list[Verdict]:
    """An entry's last form is the row that decides, among the engines that are sound in all."""
    engines, verdicts, known = selector.engines, [], _known_faults(entries, selector)
    requests = []
    for at, entry in enumerate(entries):
        source, *outputs = entry.forms[-1]
        if not all(faults := known.get(at, ())):
            outputs = ["" if own else text for text, own in zip(outputs, faults, strict=True)]
        requests.append(_request(entry, [source, *outputs], engines, document))
    choices = selector.answer(requests)
    if review_below is not None and {each.quality for each in choices} == {None}:
        raise UsageError(
            "--review-below needs `quality`, which this model lacks; train, or add --qe"
        )

    for at, (entry, request, choice) in enumerate(zip(entries, requests, choices, strict=True)):
        engine = engines.index(choice.engine)
        if faults := known.get(at, ()):
            choice = replace(choice, faults=faults[engine], candidate_faults=faults)
        review, quality = choice.faults, choice.quality
        if review_below is not None and quality is not None and quality < review_below:
            review += (f"quality {quality:g}",)
        if entry.plain:
            request = request._replace(source=entry.plain[0], candidates=entry.plain[1:])
        verdicts.append(Verdict(request, choice, engine, review))
    return verdicts


def unrelated(name: str, first: str) -> DataError:
    return DataError(
        f"{name}: has no entry in common with {first}. Give each engine's translation of one file."
    )


def _known_faults(entries: Sequence[Entry], selector: Selector) -> dict[int, Faults]:
    """The faults of all the forms, by the place of each entry whose one row would not show them."""
    wanted = {at: e for at, e in enumerate(entries) if len(e.forms) > 1 or any(e.flaws)}
    requests = [_request(e, texts, selector.engines) for e in wanted.values() for texts in e.forms]
    found = (each.candidate_faults for each in selector.answer(requests))
    known: dict[int, Faults] = {}
    for at, entry in wanted.items():
        by_engine = zip(*islice(found, len(entry.forms)), entry.flaws, strict=True)
        known[at] = [tuple(dict.fromkeys(chain(*each))) for each in by_engine]
    return known


def _request(
    entry: Entry, texts: Texts, engines: Sequence[str], document: str | None = None
) -> Request:
    try:
        return Request(*from_fields(texts, engines)[:2], id=entry.id, document=document)
    except DataError as error:
        raise DataError(f"{entry.where}: {error}") from None
