"""`Selector` and `choose`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from selector import explore, rules
from selector.bundled import BUNDLED
from selector.cache import ModelCache
from selector.choice import BEST_ENGINE, EXPLORE, MODEL, Choice
from selector.errors import DataError, UsageError
from selector.log import Log, entries
from selector.model.manifest import NAME, Manifest, read_manifest
from selector.model.model import Model, Verdict
from selector.notices import UnknownsWatch, say_once
from selector.request import Request, Unknowns, from_fields, from_row
from selector.signals import Signals
from selector.text.batch import MOST_ROWS
from selector.text.marks import remove_marks
from selector.text.row import Row, prepare

Location = str | os.PathLike[str]

_GENERAL = str(BUNDLED / "general")


class Selector:
    """A loaded model. One instance is safe across threads and after `fork`, and it pickles."""

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        strip_marks: bool = False,
        log: Path | None = None,
        explore: float = 0.0,
        explain: bool = False,
    ) -> None:
        self.manifest = manifest
        self.engines = tuple(manifest.engines)
        self._model = Model(folder, manifest)
        self._strip_marks, self._explore, self._explain = strip_marks, explore, explain
        self._watch = UnknownsWatch(manifest)
        self._log = Log(log) if log else None

    @classmethod
    def load(
        cls,
        model: Location | None = None,
        *,
        strip_marks: bool = False,
        log: Location | None = None,
        explore: float = 0.0,
        explain: bool = False,
    ) -> Self:
        """Load the folder `model`, else `SELECTOR_MODEL`, else the bundled general model.

        `strip_marks` removes unknown-word marks from the chosen text. `log` is a file to append
        each decision to. `explore` is how often to show another engine's output. `explain` fills
        in `Choice.explanation`.
        """
        if not 0 <= explore < 1:
            raise UsageError(f"explore is a rate from 0 to below 1, such as 0.05; got {explore}")
        folder = Path(_find(model))
        log_path = None if log is None else Path(log).absolute()
        manifest = read_manifest(folder / NAME)
        return cls(folder, manifest, strip_marks, log_path, explore, explain)

    def choose(
        self,
        source: str,
        *candidates: str,
        unknowns: Unknowns | None = None,
        signals: Signals | None = None,
        **named: str,
    ) -> Choice:
        """Choose among candidates given in the model's order, or by their engines' names."""
        if named:
            rest = self.engines[len(candidates) :]
            if named.keys() != set(rest):
                raise DataError(
                    f"expected one candidate for each of {', '.join(self.engines)}; "
                    f"got {len(candidates)} in order, and {', '.join(named)} by name"
                )
            candidates += tuple(named[engine] for engine in rest)
        request = from_fields((source, *candidates), self.engines, unknowns, signals)
        return self._logged(request, self.answer([request])[0])

    def choose_many(self, rows: Iterable[Sequence[str] | Mapping[str, Any]]) -> Iterator[Choice]:
        """Choose for each row, lazily and in order.

        A row is the source and then each candidate, or a mapping with `source`, the engines and
        perhaps `id`, `ENGINE_unknowns` and `ENGINE_signal_NAME`. Batches grow from one row to 256,
        which is as far as it reads ahead. An error comes after the choices for the rows before it.
        """
        waiting: list[Request] = []
        size, numbered = 1, enumerate(rows, 1)
        while True:
            try:
                number, row = next(numbered)
                try:
                    waiting.append(from_row(row, self.engines))
                except DataError as error:
                    raise DataError(f"row {number}: {error}") from None
            except Exception as end:
                yield from map(self._logged, waiting, self.answer(waiting))
                if isinstance(end, StopIteration):
                    return
                raise
            if len(waiting) == size:
                yield from map(self._logged, waiting, self.answer(waiting))
                waiting, size = [], min(2 * size, MOST_ROWS)

    def answer(self, requests: Sequence[Request]) -> list[Choice]:
        """Choose for rows that are already checked, without logging. Every interface ends here."""
        say_once(self.manifest.notice)
        rows = [prepare(*request) for request in requests]
        self._watch.see(rows)
        screened = list(map(rules.screen, rows, (request.candidates for request in requests)))
        open_rows = [at for at, (_, rule) in enumerate(screened) if rule is None]
        verdicts = iter(
            self._model.judge(
                [rows[at] for at in open_rows], [screened[at][0] for at in open_rows], self._explain
            )
        )
        return [
            self._choice(request, usable.index(True), 1.0, rule)
            if rule
            else self._follow(request, row, next(verdicts), usable)
            for request, row, (usable, rule) in zip(requests, rows, screened, strict=True)
        ]

    def _logged(self, request: Request, choice: Choice) -> Choice:
        """Log a choice as it is handed over, so that one that was only read ahead never is."""
        if self._log:
            self._log.append(entries(self.manifest, [(request, choice)]))
        return choice

    def _follow(
        self, request: Request, row: Row, verdict: Verdict, usable: Sequence[bool]
    ) -> Choice:
        shown, propensity = verdict.engine, 1.0
        if self._explore:
            shown, propensity = explore.draw(row.source, shown, usable, self._explore)
        reason, why = MODEL if self.manifest.stages else BEST_ENGINE, verdict.explanation
        if shown != verdict.engine:
            reason, why = EXPLORE, ()
        return self._choice(request, shown, verdict.confidence[shown], reason, propensity, why)

    def _choice(self, request: Request, engine: int, confidence: float, *rest: Any) -> Choice:
        text = request.candidates[engine]
        if self._strip_marks:
            text, _ = remove_marks(text, request.source)
        return Choice(text, self.engines[engine], round(confidence, 3), *rest)

    def __reduce__(self) -> tuple[Any, ...]:
        # The manifest goes along, so that a copy is the same model even after a retraining.
        options = self._strip_marks, self._log and self._log.path, self._explore, self._explain
        return type(self), (self._model.folder, self.manifest, *options)


_loaded = ModelCache(Selector.load)


def choose(
    source: str,
    *candidates: str,
    model: Location | None = None,
    unknowns: Unknowns | None = None,
    signals: Signals | None = None,
    **named: str,
) -> Choice:
    """`Selector.choose`, with a model that is loaded once, and again when it has been retrained."""
    selector = _loaded.get(_find(model))
    return selector.choose(source, *candidates, unknowns=unknowns, signals=signals, **named)


def _find(model: Location | None) -> str:
    return os.path.abspath(model or os.environ.get("SELECTOR_MODEL") or _GENERAL)  # noqa: PTH100
