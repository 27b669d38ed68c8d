"""The general model between today's engines, as people scored their outputs.

    python -m benchmarks.readers data/readers

The folder has `index.json`, which gives each set its `kind`, `pair` and strongest `engines`, and
`NAME.jsonl`, with a `source`, a `document` and `outputs: {ENGINE: {text, score}}` on each line.
`readers.json`, beside this file, says where each set is published. Models are fitted to the kind
`fit`, and measured on the kind `today`.
"""

import json
import logging
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from benchmarks.sets import INDEX
from selector import Selector
from selector.arrays import Floats
from selector.languages import normalise

_BANDS = 0, 0.52, 0.56, 0.6, 0.7, 1.01
_HEADERS = "Set", "Share", "With --prefer", "The better engine alone", "Rows overruled, %"

Texts = tuple[str, str, str]  # A source and two outputs.


@dataclass(frozen=True)
class JudgedSet:
    name: str
    languages: tuple[str, ...]
    engines: list[str]
    rows: list[dict[str, Any]]

    def pairs(self, engines: Iterable[tuple[str, str]]) -> tuple[list[Texts], Floats]:
        """The rows in which two engines differ, and their scores [rows, 2]."""
        found = [
            (row["source"], row["outputs"][first], row["outputs"][second])
            for first, second in engines
            for row in self.rows
            if {first, second} <= row["outputs"].keys()
            and row["outputs"][first]["text"] != row["outputs"][second]["text"]
        ]
        texts = [(source, a["text"], b["text"]) for source, a, b in found]
        return texts, np.array([(a["score"], b["score"]) for _, a, b in found])

    def mean_score(self, engine: str) -> float:
        outputs = (row["outputs"].get(engine) for row in self.rows)
        return float(np.mean([each["score"] for each in outputs if each]))


def load(folder: Path, kind: str) -> Iterator[JudgedSet]:
    for name, entry in json.loads((folder / INDEX).read_bytes()).items():
        if entry["kind"] == kind:
            rows = [*map(json.loads, (folder / f"{name}.jsonl").read_bytes().splitlines())]
            languages = tuple(map(normalise, entry["pair"].split("-")))
            yield JudgedSet(name, languages, entry["engines"], rows)


def share(lead: Floats, takes_first: Floats) -> float:
    """Of the room that is won: 0 for a coin, and 100 for the better output in every row."""
    return float(100 * ((2 * takes_first - 1) @ lead) / np.abs(lead).sum())


def main(folder: Path) -> None:
    logging.disable()
    lines, said, right = [], list[float](), list[bool]()
    for each in load(folder, "today"):
        best_first = sorted(each.engines, key=each.mean_score, reverse=True)
        texts, scores = each.pairs(combinations(best_first, 2))
        source, target = each.languages
        plain, preferring = (
            [*selector.choose_many(texts)]
            for prefer in (None, "a")
            for selector in [
                Selector.load(engines="a,b", source_lang=source, target_lang=target, prefer=prefer)
            ]
        )
        picks = np.array([[one.engine == "a" for one in own] for own in (plain, preferring)])
        lead = scores[:, 0] - scores[:, 1]
        shares = (share(lead, own) for own in (*picks, np.ones(len(lead))))
        lines.append((each.name, *shares, 100 * (1 - picks[1].mean())))
        by_model = np.array([one.reason == "model" for one in plain])
        said += [one.confidence for one in plain if one.reason == "model"]
        right += (np.where(picks[0], lead, -lead) >= 0)[by_model].tolist()
    lines.append(("Mean", *np.array([line[1:] for line in lines]).mean(axis=0)))
    print(tabulate(lines, _HEADERS, "github", floatfmt=".1f"), end="\n\n")
    print(calibration(np.array(said), np.array(right)))


def calibration(confidence: Floats, right: Floats) -> str:
    band = np.digitize(confidence, _BANDS)
    bands = (band == each for each in np.unique(band))
    lines = [(confidence[own].mean(), right[own].mean(), own.mean()) for own in bands]
    return tabulate(lines, ("Confidence", "Right or tied", "Of the rows"), "github", floatfmt=".2f")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
