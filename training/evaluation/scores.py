"""Corpus scores of the engines and of some choices, with paired bootstrap intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tabulate import tabulate

from selector.arrays import Ints
from training.targets import Target
from training.targets.metrics import Metric
from training.targets.significance import Estimate, resample

SELECTOR, GENERAL, BEST_POSSIBLE = "selector", "general model", "best possible"


@dataclass(frozen=True)
class Line:
    name: str
    score: Estimate
    gain: Estimate  # Over the best engine; positive is better, for TER too.


@dataclass(frozen=True)
class Scores:
    metric: Metric
    rows: int
    best_engine: str
    engines: list[Line]
    choices: list[Line]

    def __getitem__(self, name: str) -> Line:
        return next(line for line in (*self.choices, *self.engines) if line.name == name)

    @property
    def decimals(self) -> int:
        return max(line.gain.decimals for line in self.choices) if self.metric.is_mean else 2

    def table(self) -> str:
        def cells(figure: Estimate, sign: str = "") -> list[str]:
            value, low, high = (f"{each:{sign}z.{self.decimals}f}" for each in figure)
            return [value, f"{low} to {high}"]

        lines = [
            [
                line.name,
                *cells(line.score),
                *cells(line.gain, "+") * (line.name != self.best_engine),
            ]
            for line in (*self.engines, *self.choices)
        ]
        header = [
            "",
            self.metric.name,
            "95% interval",
            f"gain over {self.best_engine}",
            "95% interval",
        ]
        align = ["left", *["right"] * 4]
        return tabulate(lines, header, disable_numparse=True, colalign=align)


def score_choices(target: Target, engines: Sequence[str], choices: Mapping[str, Ints]) -> Scores:
    """Score each engine, and each of the named `choices` of an engine per row."""
    metric, best = target.metric, target.ranking[0]
    score = resample(target, [*range(len(engines)), *choices.values()])
    gain = metric.sign * (score - score[:, [best]])
    lines = [
        Line(name, Estimate.of(score[:, at]), Estimate.of(gain[:, at]))
        for at, name in enumerate((*engines, *choices))
    ]
    own, chosen = lines[: len(engines)], lines[len(engines) :]
    return Scores(metric, len(target), engines[best], own, chosen)
