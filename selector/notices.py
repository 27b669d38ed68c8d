"""Warnings that do not stop the choosing, each said once."""

import logging
from collections import Counter
from collections.abc import Sequence

from selector.model.manifest import Manifest
from selector.model.signals import off_scale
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

    def __init__(self, manifest: Manifest) -> None:
        self._engines, self._awaited = manifest.engines, dict(manifest.unknowns)
        self._rows_without: Counter[str] = Counter()
        self._signals = [(each.name, engine) for each in manifest.signals for engine in each.mean]
        self._on_scale = list(manifest.signals)

    def see(self, rows: Sequence[Row]) -> None:
        for name, engine in self._signals:
            at = self._engines.index(engine)
            if not all(row.signals and name in row.signals[at] for row in rows):
                say_once(
                    f"this model was trained with the signal {engine}_signal_{name}, which some "
                    "rows lack; they are chosen without it"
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
            self._rows_without[engine] += len(rows)
            if any(row.unknowns[at] is not None for row in rows):
                self._awaited.pop(engine, None)
            elif self._rows_without[engine] >= _PATIENCE[kind]:
                self._awaited.pop(engine, None)
                say_once(
                    f"this model was trained with {kind} of {engine}'s unknown words and is given "
                    f"none, so it counts copied words instead; {_FIX[kind].format(engine=engine)}"
                )
