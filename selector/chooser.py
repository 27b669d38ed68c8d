"""The way of a row: text → checks → model → document → `Choice`, in serving and evaluation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from math import isnan
from typing import NamedTuple

import numpy as np

from selector import explore, ties
from selector.arrays import Floats, keep_freed_memory
from selector.checks import GRAVE, Checker, Glossary, Screening
from selector.choice import ALONE, BEST_ENGINE, DOCUMENT, EXPLORE, MODEL, Choice
from selector.documents import Document, Offer, habit_keys
from selector.model.explain import explain
from selector.model.model import Model, Prediction
from selector.qe import NAME as QE
from selector.qe.supply import Score, with_qe
from selector.request import Request
from selector.text.batch import Batch, spans, tokenize
from selector.text.marks import remove_marks
from selector.text.row import Row, prepare

_BATCH = 135_000  # Characters: what the pipe reads at once. Larger batches are no quicker.


@dataclass(frozen=True)
class Options:
    """As `Selector.load` describes them."""

    strip_marks: bool = False
    explore: float = 0.0
    explain: bool = False
    glossary: Glossary | None = None
    skip_checks: tuple[str, ...] = ()
    placeholders: tuple[str, ...] = ()


class Verdict(NamedTuple):
    request: Request
    row: Row
    screening: Screening
    offer: Offer
    quality: Sequence[float]  # By engine. Empty from a model that cannot tell.


class Chooser:
    """Takes candidates in the model's order of engines. It neither warns nor logs."""

    def __init__(
        self, model: Model, options: Options | None = None, qe: Score | None = None
    ) -> None:
        """`qe` supplies that signal where a row lacks it."""
        keep_freed_memory()
        self.model, self.options, self._qe = model, options or Options(), qe
        self._checker = Checker(
            model.manifest.source_lang,
            model.manifest.target_lang,
            glossary=self.options.glossary,
            skip=self.options.skip_checks,
            placeholders=self.options.placeholders,
        )
        engines, ranker = model.manifest.engines, model.manifest.ranker
        self._engines = tuple(engines)
        self._worst_first = [*map(engines.index, reversed(model.manifest.ranking))]
        self._is_symmetric = not ranker or ranker.symmetric

    def __call__(
        self,
        requests: Sequence[Request],
        rows: Sequence[Row] = (),
        document: Document | None = None,
    ) -> list[Choice]:
        """`rows` are the requests as `prepare` cleans them, if the caller has those.

        `document` carries the last document over from one call to the next.
        """
        verdicts = list(self.verdicts(requests, rows))
        engines = [each.offer.best for each in verdicts]
        if document or any(each.document for each in requests):
            engines = (document or Document()).settle([each.offer for each in verdicts])
        return [*map(self._choice, verdicts, engines)]

    def assess(
        self, requests: Sequence[Request], rows: Sequence[Row]
    ) -> tuple[Batch, list[Screening], Prediction]:
        """One batch, whose rows have all their signals, and what the checks and the model say."""
        batch = tokenize(rows, self.model.tokenizers)
        raw = [(each.source, *each.candidates) for each in requests]
        screenings, rows = self._checker(batch, raw)
        texts = [each.candidates for each in requests]
        if batch.engines == 1 or any(each.not_asked or each.failed for each in requests):
            screenings = [*map(self._without_absent, requests, screenings)]
        if self._qe:
            rows = [*map(with_qe, rows, screenings, repeat(self._qe))]
        batch = replace(batch, rows=rows)
        if self._is_symmetric and batch.engines > 2:
            screenings = [*map(ties.keep_best_twins, texts, screenings, repeat(self._worst_first))]
        usable = np.array([each.usable for each in screenings])
        sound = np.array([not any(each.faults) for each in screenings])
        return batch, screenings, self.model.predict(batch, usable, sound)

    def _without_absent(self, request: Request, screening: Screening) -> Screening:
        """An engine that was not asked has no fault. It is never chosen, nor is one that raised."""
        engines = self.model.manifest.engines
        present = [engine not in request.absent for engine in engines]
        usable = [ok and there for ok, there in zip(screening.usable, present, strict=True)]
        usable = usable if any(usable) else [at == present.index(True) for at in range(len(usable))]
        reason = screening.reason or ("rule:empty" if sum(usable) == 1 else None)
        own = zip(engines, screening.faults, strict=True)
        return Screening(
            tuple(() if engine in request.not_asked else faults for engine, faults in own),
            tuple(usable),
            ALONE if len(request.not_asked) == len(engines) - 1 else reason,
        )

    def verdicts(self, requests: Sequence[Request], rows: Sequence[Row] = ()) -> Iterator[Verdict]:
        """All that can be said of each row without the others."""
        rows = rows or [prepare(*request) for request in requests]
        batches = (self._batch(requests[span], rows[span]) for span in spans(rows, _BATCH))
        return chain.from_iterable(batches)

    def _batch(self, requests: Sequence[Request], rows: Sequence[Row]) -> Iterator[Verdict]:
        batch, screenings, prediction = self.assess(requests, rows)
        texts = [each.candidates for each in requests]
        best = prediction.engine.tolist()
        if self._is_symmetric and self.model.ranker:
            best = [*map(ties.break_tie, texts, screenings, prediction.confidence.tolist(), best)]
        confidence = _rounded(prediction.confidence)
        quality = repeat(()) if prediction.quality is None else _rounded(prediction.quality)

        names = [each.document for each in requests]
        keys: list[Sequence[list[int]]] = [()] * len(names)
        with_signals = [False] * len(names)
        if self.model.ranker and any(names):  # A model that always takes one engine keeps to it.
            own = zip(names, batch.rows, habit_keys(batch), strict=True)
            keys = [
                each if name and len(set(row.candidates)) > 1 else () for name, row, each in own
            ]
            if prediction.followed:
                with_signals = prediction.followed.rows.tolist()
            elif self.model.manifest.signals:
                with_signals = [any(row.signals or ()) for row in batch.rows]
        usable = [each.usable for each in screenings]
        offers = map(Offer, names, best, usable, confidence, keys, with_signals)
        return map(Verdict, requests, batch.rows, screenings, offers, quality)

    def _choice(self, verdict: Verdict, best: int) -> Choice:
        request, row, screening, offer, quality = verdict
        manifest, options = self.model.manifest, self.options
        shown, propensity = best, 1.0
        reason = screening.reason or (MODEL if manifest.ranker else BEST_ENGINE)
        reason = reason if best == offer.best else DOCUMENT
        # The document does not see what was explored, so no draw changes another row's chances.
        if options.explore and not screening.reason:
            shown, propensity = explore.draw(row.source, best, screening.usable, options.explore)
            reason = reason if shown == best else EXPLORE
        text, faults = request.candidates[shown], screening.faults[shown]
        expected = quality[shown] if quality and not isnan(quality[shown]) else None
        estimates = [own.get(QE) for own in row.signals] if row.signals else []
        if faults and not GRAVE.isdisjoint(faults):
            if manifest.quality:
                expected = manifest.quality.lowest
            elif manifest.qe and (self._qe or any(each is not None for each in estimates)):
                expected = 0.0
        is_explained = options.explain and reason == MODEL
        return Choice(
            remove_marks(text, request.source)[0] if options.strip_marks else text,
            manifest.engines[shown],
            1.0 if screening.reason else offer.confidence[shown],
            reason,
            propensity,
            explain(self.model, row, np.array(screening.usable)) if is_explained else (),
            faults,
            expected,
            screening.faults,
            estimates,
            tuple(engine for engine in manifest.engines if engine not in request.not_asked)
            if request.not_asked
            else self._engines,
            request.failed,
        )


def _rounded(values: Floats) -> list[list[float]]:
    return values.astype(float).round(3).tolist()
