"""What the measurements share: the text, the trained model and its peer, and a table's line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.commands import Command, run, training
from benchmarks.peers import PlainScript
from benchmarks.rows import Row, write
from benchmarks.sets import BenchmarkSet
from benchmarks.speed.text import endless, of_length

# A slower preset gets this share of the rows, so that each takes minutes.
_SHARES = {"fast": 1, "paper": 1 / 4, "best": 1 / 100}
_FEWEST_ROWS = 5


class Line(NamedTuple):
    measure: str
    input: str
    selector: str
    peer: str
    ratio: str


def by_rate(measure: str, label: str, rows: int, ours: float, peer: str, theirs: float) -> Line:
    """From the seconds that each took for the same rows."""
    if min(ours, theirs) <= 0:  # What is left of a small input once the start is subtracted.
        return Line(measure, label, "", "", "too few rows to tell")
    rates = f"{rows / ours:,.0f} rows/s", f"{peer}: {rows / theirs:,.0f} rows/s"
    return Line(measure, label, *rates, f"{theirs / ours:.2f}× its speed")


def by_time(measure: str, label: str, ours: float, peer: str, theirs: float) -> Line:
    own, other = (f"{t:,.2f} s" if t >= 0.1 else f"{1000 * t:.2f} ms" for t in (ours, theirs))
    return Line(measure, label, own, f"{peer}: {other}", f"{ours / theirs:.2f}× its time")


@dataclass(frozen=True)
class Bench:
    task: BenchmarkSet
    training_rows: list[Row]
    unseen_rows: list[Row]  # With the same columns.
    preset: str
    scratch: Path
    runs: int
    scale: float  # Shrinks every input, for a trial run.
    readers: Path  # The sets that people judged, which have paragraphs.

    @property
    def columns(self) -> list[str]:
        return ["source", *self.task.engines]

    def size(self, rows: int) -> int:
        return max(_FEWEST_ROWS, round(rows * self.scale * _SHARES[self.preset]))

    def text(self, length: str = "usual") -> Iterator[Row]:
        return of_length(length, endless(self.unseen_rows))

    def fields(self, rows: Iterable[Row]) -> list[list[str]]:
        return [[row[name] for name in self.columns] for row in rows]

    def input_file(self, rows: int, length: str = "usual") -> Path:
        path = self.scratch / f"{length}-{rows}.tsv"
        return write(path, islice(self.text(length), rows), self.columns, header=False)

    def training(self, rows: Iterable[Row], model: Path, *options: object) -> Command:
        data = write(self.scratch / "data.tsv", rows, [*self.columns, "reference"])
        return training(self.task, model, "--data", data, "--preset", self.preset, *options)

    @cached_property
    def model(self) -> Path:
        run(self.training(self.training_rows, folder := self.scratch / "model"))
        return folder

    def train_plain_script(self) -> PlainScript:
        references = [row["reference"] for row in self.training_rows]
        languages = self.task.source_lang, self.task.target_lang
        return PlainScript(self.fields(self.training_rows), references, languages)
