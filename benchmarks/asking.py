"""The general model with published estimates as the signal `qe`: confidence, and `ask_below`.

    python -m benchmarks.asking data/readers

It takes the sets of kind `today`, to which nothing is fitted.
"""

import json
import logging
import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from selector import Selector

_ESTIMATORS = "metricx", "kiwi", "llm"
_BANDS = 0, 0.6, 0.7, 0.8, 1.01
_SHARES = 0.1, 0.3, 0.5, 1
_ASKING = "wmt23-en-de", "ONLINE-", "GPT4-5shot"  # The set, the first engines, and the second.

Rows = list[dict[str, Any]]


def paired(rows: Rows, engines: tuple[str, str], estimator: str) -> Iterator[dict[str, Any]]:
    """Rows for `choose_many`, which also have people's scores."""
    for row in rows:
        outputs = [row["outputs"].get(engine) for engine in engines]
        if all(each and estimator in each["qe"] for each in outputs):
            fields = {"source": row["source"]}
            for name, each in zip("ab", outputs, strict=True):
                fields |= {name: each["text"], f"{name}_score": each["score"]}
                fields[f"{name}_signal_qe"] = each["qe"][estimator]
            yield fields


def calibration(sets: list[tuple[Rows, dict[str, Any]]], estimator: str) -> str:
    found = []
    for rows, info in sets:
        pairs = [
            r for two in combinations(info["engines"], 2) for r in paired(rows, two, estimator)
        ]
        for row, choice in zip(pairs, _load(info).choose_many(pairs), strict=True):
            if choice.reason == "model":
                best = max(row["a_score"], row["b_score"])
                found.append((choice.confidence, row[f"{choice.engine}_score"] == best))
    said, right = np.array(found).T
    band = np.digitize(said, _BANDS)
    return "  ".join(
        f"{said[own].mean():.2f}: {right[own].mean():.2f} ({own.mean():.0%})"
        for own in (band == each for each in np.unique(band))
    )


def asking(rows: Rows, info: dict[str, Any], estimator: str) -> Iterator[str]:
    firsts = [engine for engine in info["engines"] if engine.startswith(_ASKING[1])]
    pairs = [row for first in firsts for row in paired(rows, (first, _ASKING[2]), estimator)]
    qualities = [each.quality or 0 for each in _load(info, engines="a").choose_many(pairs)]
    first, second = (np.mean([row[f"{name}_score"] for row in pairs]) for name in "ab")
    yield f"the first engine scores {first:.2f}, and the second {second:.2f}"
    sizes = [len(row["source"]) for row in pairs]
    for share in _SHARES:
        below = round(float(np.quantile(qualities, share)), 3)
        lazy = (row | {"b": lambda _, row=row: row["b"]} for row in pairs) if share < 1 else pairs
        choices = list(_load(info, ask_below=below).choose_many(lazy))
        asked = ["b" in each.asked for each in choices]
        score = np.mean([row[f"{c.engine}_score"] for row, c in zip(pairs, choices, strict=True)])
        yield (
            f"under {below:.2f}: {np.mean(asked):.0%} of the rows, "
            f"{np.average(asked, weights=sizes):.0%} of the characters; scores {score:.2f}, "
            f"{(score - first) / (second - first):.0%} of the second's lead"
        )


def _load(info: dict[str, Any], engines: str = "a,b", **options: Any) -> Selector:
    source, target = info["pair"].split("-")
    return Selector.load(source_lang=source, target_lang=target, engines=engines, **options)


def main() -> None:
    logging.getLogger("selector").setLevel(logging.ERROR)
    folder = Path(sys.argv[1])
    sets = {
        name: ([*map(json.loads, (folder / f"{name}.jsonl").read_bytes().splitlines())], info)
        for name, info in json.loads((folder / "index.json").read_bytes()).items()
        if info["kind"] == "today"
    }
    for estimator in _ESTIMATORS:
        print(f"{estimator}\n  confidence: right or tied (of the rows)", end="  ")
        print(calibration(list(sets.values()), estimator))
        print(*(f"  {line}" for line in asking(*sets[_ASKING[0]], estimator)), sep="\n")


if __name__ == "__main__":
    main()
