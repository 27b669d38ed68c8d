"""The way of a row: text → checks → model → `Choice`. Serving and evaluation both take it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from selector import explore
from selector.arrays import keep_freed_memory
from selector.checks import GRAVE, Checker, Glossary, Screening
from selector.choice import BEST_ENGINE, EXPLORE, MODEL, Choice
from selector.model.explain import explain
from selector.model.model import Model
from selector.request import Request
from selector.text.batch import spans, tokenize
from selector.text.marks import remove_marks
from selector.text.row import Row, prepare

_BATCH = 64_000  # Characters. Larger batches take more memory and are hardly quicker.
_TIE = 1e-6  # Confidences this close differ only by rounding.


@dataclass(frozen=True)
class Options:
    """As `Selector.load` describes them."""

    strip_marks: bool = False
    explore: float = 0.0
    explain: bool = False
    glossary: Glossary | None = None
    skip_checks: tuple[str, ...] = ()


class Chooser:
    """Takes candidates in the model's order of engines. It neither warns nor logs."""

    def __init__(self, model: Model, options: Options | None = None) -> None:
        keep_freed_memory()
        self.model, self.options = model, options or Options()
        self._checker = Checker(
            model.manifest.source_lang,
            model.manifest.target_lang,
            glossary=self.options.glossary,
            skip=self.options.skip_checks,
            resources=model.resources,
        )
        engines, ranker = model.manifest.engines, model.manifest.ranker
        self._worst_first = [*map(engines.index, reversed(model.manifest.ranking))]
        # Whether no feature names an engine, as in the general model.
        self._is_symmetric = not (ranker and f"is_{engines[0]}" in ranker.features)

    def __call__(self, requests: Sequence[Request], rows: Sequence[Row] = ()) -> list[Choice]:
        """`rows` are the requests as `prepare` cleans them, if the caller has those."""
        rows = rows or [prepare(*request) for request in requests]
        batches = (self._batch(requests[span], rows[span]) for span in spans(rows, _BATCH))
        return [*chain.from_iterable(batches)]

    def _batch(self, requests: Sequence[Request], rows: Sequence[Row]) -> Iterator[Choice]:
        manifest, options = self.model.manifest, self.options
        batch = tokenize(rows, self.model.tokenizers)
        screenings = self._checker(batch, [(each.source, *each.candidates) for each in requests])
        if self._is_symmetric and batch.engines > 2:
            screenings = [*map(self._keep_best_twins, requests, screenings)]
        usable = np.array([each.usable for each in screenings])
        prediction = self.model.predict(batch, usable)
        best, confidence = prediction.engine.tolist(), prediction.confidence.tolist()
        if self._is_symmetric and manifest.ranker:
            best = [*map(_break_tie, requests, screenings, confidence, best)]
        qualities = [] if prediction.quality is None else prediction.quality.tolist()

        for at, (request, row, screening) in enumerate(
            zip(requests, rows, screenings, strict=True)
        ):
            shown, propensity = best[at], 1.0
            reason = screening.reason or (MODEL if manifest.ranker else BEST_ENGINE)
            if options.explore and not screening.reason:
                shown, propensity = explore.draw(
                    row.source, shown, screening.usable, options.explore
                )
                reason = reason if shown == best[at] else EXPLORE
            text, faults, quality = request.candidates[shown], screening.faults[shown], None
            if spec := manifest.quality:
                quality = (
                    round(qualities[at][shown], 3) if GRAVE.isdisjoint(faults) else spec.lowest
                )
            yield Choice(
                remove_marks(text, request.source)[0] if options.strip_marks else text,
                manifest.engines[shown],
                1.0 if screening.reason else round(confidence[at][shown], 3),
                reason,
                propensity,
                explain(self.model, row, usable[at]) if options.explain and reason == MODEL else (),
                faults,
                quality,
                screening.faults,
            )

    def _keep_best_twins(self, request: Request, screening: Screening) -> Screening:
        """The checks keep the first of identical texts, which would cost a later one its rank."""
        if screening.reason or all(screening.usable):
            return screening
        engine_of = {request.candidates[engine]: engine for engine in self._worst_first}
        kept = {engine_of[text] for text in compress(request.candidates, screening.usable)}
        return screening._replace(usable=tuple(e in kept for e in range(len(screening.usable))))


def _break_tie(request: Request, screening: Screening, confidence: list[float], best: int) -> int:
    """By the text, so that the order of the columns never matters."""
    usable = compress(range(len(confidence)), screening.usable)
    tied = [engine for engine in usable if abs(confidence[engine] - confidence[best]) < _TIE]
    return min(tied, key=request.candidates.__getitem__, default=best)
