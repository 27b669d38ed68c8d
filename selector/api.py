"""`Selector` and `choose`."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, Self

from selector.asking import ask
from selector.cache import ModelCache
from selector.checks import Glossary
from selector.choice import Choice
from selector.chooser import Chooser, Options
from selector.documents import Document
from selector.engines import check_engines, split_names
from selector.errors import DataError, UsageError
from selector.languages import conflict, normalise
from selector.log import Log, entries
from selector.model import general
from selector.model.folder import load_model
from selector.model.manifest import NAME, Manifest, read_manifest
from selector.notices import InputWatch, say_once
from selector.qe import NAME as QE
from selector.qe.supply import Score
from selector.request import Engine, Request, Unknowns, from_fields, from_row
from selector.signals import Signals
from selector.text.row import prepare

Location = str | os.PathLike[str]

_GENERAL = str(general.FOLDER)
_READ_AHEAD = 256  # Rows.


class Selector:
    """A loaded model. One instance is safe across threads and after `fork`, and it pickles."""

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        engines: Sequence[str] = (),
        log: Path | None = None,
        options: Options | None = None,
        qe: Path | None = None,
        ask_below: float | None = None,
    ) -> None:
        self.manifest, self._folder, self._qe, self._ask_below = manifest, folder, qe, ask_below
        self.engines = tuple(engines or manifest.engines)  # In the order of the caller's columns.
        others = general.language_files(manifest.target_lang) if general.is_in(folder) else {}
        model = load_model(folder, manifest, others)
        self._chooser = Chooser(model, options, _load_qe(qe, manifest) if qe else None)
        self._watch = InputWatch(manifest, supplied=qe is not None)
        self._log = Log(log) if log else None

    @classmethod
    def load(
        cls,
        model: Location | None = None,
        *,
        engines: Sequence[str] | None = None,
        source_lang: str | None = None,
        target_lang: str | None = None,
        prefer: str | None = None,
        glossary: Location | None = None,
        skip_checks: Sequence[str] = (),
        placeholders: Sequence[str] = (),
        strip_marks: bool = False,
        log: Location | None = None,
        explore: float = 0.0,
        explain: bool = False,
        qe: Location | None = None,
        ask_below: float | None = None,
    ) -> Self:
        """Load the folder `model`, else `SELECTOR_MODEL`, else the bundled general model.

        `engines` names the candidates in the order that they will come. The general model takes any
        engines and languages, and keeps the engine `prefer` unless another is clearly ahead.
        `glossary` is a file of required terms, and `skip_checks` names checks to leave out.
        `placeholders` are regular expressions for your own tokens, which must survive as they are.
        `strip_marks` removes unknown-word marks from the chosen text. `log` is a file to append
        each decision to. `explore` is how often to show another engine's output. `explain` fills
        in `Choice.explanation`. `qe` is a quality model's folder. An engine that is given as a
        function is called if each earlier candidate has a fault, or a quality under `ask_below`.
        """
        if not 0 <= explore < 1:
            raise UsageError(f"explore is a rate from 0 to below 1, such as 0.05; got {explore}")
        folder, columns = Path(_find(model)), _names(engines or ())
        source_lang, target_lang = (normalise(t) if t else "" for t in (source_lang, target_lang))
        if general.is_in(folder):
            check_engines(columns := columns or general.DEFAULT_ENGINES, fewest=1)
            manifest = general.manifest_for(columns, source_lang, target_lang, prefer)
        else:
            manifest = read_manifest(folder / NAME)
            _check_agreement(manifest, columns, source_lang, target_lang, prefer)
        terms = None if glossary is None else _read_glossary(Path(glossary), manifest)
        patterns = (placeholders,) if isinstance(placeholders, str) else tuple(placeholders)
        options = Options(strip_marks, explore, explain, terms, _names(skip_checks), patterns)
        _check_threshold(ask_below, manifest)
        log_path, qe_path = (None if each is None else Path(each).absolute() for each in (log, qe))
        return cls(folder, manifest, columns, log_path, options, qe_path, ask_below)

    def choose(
        self,
        source: str,
        *candidates: str | Engine,
        unknowns: Unknowns | None = None,
        signals: Signals | None = None,
        document: Document | None = None,
        **named: str | Engine,
    ) -> Choice:
        """Choose among candidates given in the model's order, or by their engines' names.

        A candidate may be a function of the source, which is called only if it is needed. Calls
        with the same `Document` are chosen so that it stays consistent.
        """
        if named:
            rest = self.engines[len(candidates) :]
            if named.keys() != set(rest):
                raise DataError(
                    f"expected one candidate for each of {', '.join(self.engines)}; "
                    f"got {len(candidates)} in order, and {', '.join(named)} by name"
                )
            candidates += tuple(named[engine] for engine in rest)
        request = from_fields((source, *candidates), self.engines, unknowns, signals)
        if document is not None:
            if not isinstance(document, Document):
                raise UsageError(
                    f"expected a selector.Document for document but got {document!r:.40}; "
                    "make one for each document, and pass it with each of its rows"
                )
            request = request._replace(document=document.name)
        if request.not_asked:
            request = self._ask(request)
        return self._logged(request, self.answer([request], document)[0])

    def choose_many(
        self, rows: Iterable[Sequence[str | Engine] | Mapping[str, Any]]
    ) -> Iterator[Choice]:
        """Choose for each row, lazily and in order.

        A row is the source and then each candidate, or a mapping with `source`, the engines and
        perhaps `id`, `document`, `ENGINE_unknowns` and `ENGINE_signal_NAME`. Batches grow from one
        row to 256, which is as far as it reads ahead. An error comes after the choices before it.
        """
        waiting: list[Request] = []
        size, numbered, document = 1, enumerate(rows, 1), Document()
        while True:
            try:
                number, row = next(numbered)
                try:
                    request = from_row(row, self.engines)
                except DataError as error:
                    raise DataError(f"row {number}: {error}") from None
            except Exception as end:
                yield from map(self._logged, waiting, self.answer(waiting, document))
                if isinstance(end, StopIteration):
                    return
                raise
            if any(request.not_asked.values()):  # Engines cost money, so none is called ahead.
                yield from map(self._logged, waiting, self.answer(waiting, document))
                waiting, size, request = [], 1, self._ask(request)
            waiting.append(request)
            if len(waiting) == size:
                yield from map(self._logged, waiting, self.answer(waiting, document))
                waiting, size = [], min(2 * size, _READ_AHEAD)

    def answer(self, requests: Sequence[Request], document: Document | None = None) -> list[Choice]:
        """Choose for rows that are already checked, without logging. Every interface ends here.

        `document` carries the last document over from one call to the next.
        """
        say_once(self.manifest.notice)
        columns, engines = self.engines, tuple(self.manifest.engines)
        if columns != engines:
            requests = [each.reordered([*map(columns.index, engines)]) for each in requests]
        rows = [prepare(*request) for request in requests]
        self._watch.see(rows)
        choices = self._chooser(requests, rows, document)
        if columns == engines:
            return choices
        order = [*map(engines.index, columns)]
        return [
            replace(
                each,
                candidate_faults=[each.candidate_faults[at] for at in order],
                candidate_qe=each.candidate_qe and [each.candidate_qe[at] for at in order],
                asked=tuple(engine for engine in columns if engine in each.asked),
            )
            for each in choices
        ]

    def _ask(self, request: Request) -> Request:
        return ask(request, self.engines, lambda each: self.answer([each])[0], self._ask_below)

    def _logged(self, request: Request, choice: Choice) -> Choice:
        """Log a choice as it is handed over, so that one that was only read ahead never is."""
        if self._log:
            self._log.append(entries(self.manifest.identity, self.engines, [(request, choice)]))
        return choice

    def __reduce__(self) -> tuple[Any, ...]:
        # The manifest goes along, so that a copy is the same model even after a retraining.
        log = self._log and self._log.path
        options = self._chooser.options, self._qe, self._ask_below
        return type(self), (self._folder, self.manifest, self.engines, log, *options)


_loaded = ModelCache(Selector.load)


def choose(
    source: str,
    *candidates: str | Engine,
    model: Location | None = None,
    unknowns: Unknowns | None = None,
    signals: Signals | None = None,
    document: Document | None = None,
    **named: str | Engine,
) -> Choice:
    """`Selector.choose`, with a model that is loaded once, and again when it has been retrained."""
    return _loaded.get(_find(model)).choose(
        source, *candidates, unknowns=unknowns, signals=signals, document=document, **named
    )


def _find(model: Location | None) -> str:
    return os.path.abspath(model or os.environ.get("SELECTOR_MODEL") or _GENERAL)  # noqa: PTH100


def _load_qe(folder: Path, manifest: Manifest) -> Score:
    from selector.pretrained.quality import QualityModel

    model = QualityModel(folder)
    if not manifest.qe and all(each.name != QE for each in manifest.signals):
        say_once(
            "this model was not trained with the signal qe, so the quality model changes no "
            "choice; retrain it with --qe"
        )
    return model.score


def _check_threshold(ask_below: float | None, manifest: Manifest) -> None:
    """A trained model's quality may be on the user's own scale."""
    lowest, highest = (-math.inf, math.inf) if manifest.quality else (0, 1)
    is_number = isinstance(ask_below, Real)
    if ask_below is not None and not (is_number and lowest <= ask_below <= highest):
        raise UsageError(f"ask_below is a quality, such as 0.85 from 0 to 1; got {ask_below!r}")


def _read_glossary(path: Path, manifest: Manifest) -> Glossary:
    from selector.glossary import read_terms  # Slow to import.

    return Glossary(read_terms(path, manifest.source_lang, manifest.target_lang))


def _names(given: Sequence[str]) -> tuple[str, ...]:
    return split_names(given) if isinstance(given, str) else tuple(given)


def _check_agreement(
    trained: Manifest, engines: Sequence[str], source: str, target: str, prefer: str | None
) -> None:
    if engines and sorted(engines) != sorted(trained.engines):
        raise UsageError(
            f"this model is for the engines {', '.join(trained.engines)}; "
            f"name those in the order of your columns, not {', '.join(engines)}"
        )
    if conflict(source, trained.source_lang) or conflict(target, trained.target_lang):
        raise UsageError(
            f"this model is for {trained.source_lang} to {trained.target_lang}; "
            "leave out the languages, or use another model"
        )
    if prefer is not None:
        raise UsageError(
            "prefer is for the general model; a trained one has learned what to prefer"
        )
