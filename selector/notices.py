"""Warnings that do not stop the choosing, each said once."""

import logging
from collections import Counter
from collections.abc import Sequence

from selector.model.manifest import Manifest
from selector.model.signals import off_scale, read
from selector.qe import NAME as QE
from selector.qe import following
from selector.text.row import Row

_PATIENCE = {"lists": 1, "marks": 200}  # Rows without any. Many rows have no word to mark.
_FIX = {
    "lists": "pass them with --unknowns {engine}=FILE, a {engine}_unknowns field or unknowns=",
    "marks": "turn the engine's marks on, and remove them afterwards with --strip-marks",
}

logger = logging.getLogger("selector")
_said: dict[str, object] = {}


def say_once(message: str) -> None:
    claim = object()  # Of several threads, only one gets its own back.
    if message and _said.setdefault(message, claim) is claim:
        logger.warning(message)


class InputWatch:
    """Says so when rows lack the unknown words or the signals that they had in training."""

    def __init__(self, manifest: Manifest, supplied: bool = False) -> None:
        """`supplied` is whether a quality model fills in the signal `qe`."""
        self._engines, self._awaited = manifest.engines, dict(manifest.unknowns)
        self._rows_without: Counter[str] = Counter()
        wanted = (each for each in manifest.signals if not (supplied and each.name == QE))
        self._signals = [(each.name, engine) for each in wanted for engine in each.mean]
        self._follows_qe = manifest.qe is not None
        self._on_scale = list(manifest.signals)

    def see(self, rows: Sequence[Row]) -> None:
        if self._follows_qe and any(row.signals for row in rows):
            self._see_qe(rows)
        for name, engine in self._signals:
            at = self._engines.index(engine)
            outputs = (row for row in rows if row.candidates[at])
            if not all(row.signals and name in row.signals[at] for row in outputs):
                say_once(
                    f"this model was trained with the signal {engine}_signal_{name}, which some "
                    "rows lack; they are chosen without it"
                    + ", unless --qe supplies it"
                    * (name == QE)
                )
        for spec in self._on_scale:
            if rows and off_scale(rows, self._engines, spec):
                self._on_scale = [each for each in self._on_scale if each is not spec]
                say_once(
                    f"some values of the signal {spec.name} are far outside its range in training, "
                    "so they count as missing; give it on the same scale as then, or retrain"
                )
        for engine, kind in list(self._awaited.items()):
            at = self._engines.index(engine)
            self._rows_without[engine] += sum(bool(row.candidates[at]) for row in rows)
            if any(row.unknowns[at] is not None for row in rows):
                self._awaited.pop(engine, None)
            elif self._rows_without[engine] >= _PATIENCE[kind]:
                self._awaited.pop(engine, None)
                say_once(
                    f"this model was trained with {kind} of {engine}'s unknown words and is given "
                    f"none, so it counts copied words instead; {_FIX[kind].format(engine=engine)}"
                )

    def _see_qe(self, rows: Sequence[Row]) -> None:
        if following.off_scale(read(rows, len(self._engines), QE)).any():
            self._follows_qe = False
            say_once(
                "the signal qe runs from 0 (worthless) to 1 (perfect), so rows with other values "
                "are chosen without it; give 1 - MetricX / 25, or a rating out of 100 / 100"
            )
