"""Corpus scores of the engines and of some choices, with paired bootstrap intervals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tabulate import tabulate

from selector.arrays import Floats, Ints
from training.targets.labels import selected
from training.targets.metrics import Metric

SELECTOR, BEST_POSSIBLE = "selector", "best possible"
_RESAMPLES = 1000
_CELLS = 2_000_000  # Of the resampling matrix at a time.


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Line:
    name: str
    score: Estimate
    gain: Estimate  # Over the best engine; positive is better, for TER too.


@dataclass(frozen=True)
class Scores:
    metric: str
    signature: str
    rows: int
    best_engine: str
    engines: list[Line]
    choices: list[Line]

    def __getitem__(self, name: str) -> Line:
        return next(line for line in (*self.choices, *self.engines) if line.name == name)

    def table(self) -> str:
        lines = [
            [
                line.name,
                f"{line.score.value:.2f}",
                "{1:.2f} to {2:.2f}".format(*line.score),
                *(f"{line.gain.value:+.2f}", "{1:+.2f} to {2:+.2f}".format(*line.gain))
                * (line.name != self.best_engine),
            ]
            for line in (*self.engines, *self.choices)
        ]
        header = ["", self.metric, "95% interval", f"gain over {self.best_engine}", "95% interval"]
        align = ["left", *["right"] * 4]
        return tabulate(lines, header, disable_numparse=True, colalign=align)


def score_choices(
    counts: Floats, engines: tuple[str, ...], choices: Mapping[str, Ints], metric: Metric
) -> Scores:
    """Score `counts` [rows, engines, counts] for each engine and each named choice per row."""
    systems = np.dstack(
        [*counts.transpose(1, 0, 2), *(selected(counts, c) for c in choices.values())]
    )
    score = _resample(systems.transpose(0, 2, 1), metric)  # [1 + resamples, systems]
    best = int(np.argmax(metric.sign * score[0, : len(engines)]))
    gain = metric.sign * (score - score[:, [best]])
    names = (*engines, *choices)
    lines = [
        Line(name, _estimate(score[:, i]), _estimate(gain[:, i])) for i, name in enumerate(names)
    ]
    own, chosen = lines[: len(engines)], lines[len(engines) :]
    return Scores(metric.name, metric.signature, len(counts), engines[best], own, chosen)


def difference(counts: Floats, first: Ints, second: Ints, metric: Metric) -> Estimate:
    """How much better the choices `first` are than `second`."""
    score = _resample(np.stack([selected(counts, first), selected(counts, second)], axis=1), metric)
    return _estimate(metric.sign * (score[:, 0] - score[:, 1]))


def _resample(systems: Floats, metric: Metric) -> Floats:
    """Scores of `systems` [rows, systems, counts]: on the rows as they are, then on resamples."""
    rng, rows = np.random.default_rng(0), len(systems)
    flat, at_once = systems.reshape(rows, -1), max(1, _CELLS // rows)
    sums = [flat.sum(axis=0, keepdims=True)]
    for done in range(0, _RESAMPLES, at_once):
        drawn = rng.integers(rows, size=(min(at_once, _RESAMPLES - done), rows))
        sums.append(np.array([np.bincount(each, minlength=rows) for each in drawn]) @ flat)
    return metric.score(np.concatenate(sums).reshape(-1, *systems.shape[1:]))


def _estimate(values: Floats) -> Estimate:
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return Estimate(float(values[0]) + 0.0, float(low), float(high))
