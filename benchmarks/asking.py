"""The general model with published estimates as the signal `qe`: its choices, and `ask_below`.

    python -m benchmarks.asking data/readers

It takes the sets of kind `today`, to which nothing is fitted.
"""

import logging
import sys
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import readers
from benchmarks.readers import JudgedSet
from selector import Selector
from selector.arrays import Floats

_ESTIMATORS = "metricx", "kiwi", "llm"
_SHARES = 0.1, 0.3, 0.5, 1
_ASKING = "wmt23-en-de", "ONLINE-", "GPT4-5shot"  # The set, the first engines, and the second.

Row = dict[str, Any]


def paired(task: JudgedSet, pairs: Iterable[tuple[str, str]], estimator: str) -> Iterator[Row]:
    """Rows for `choose_many`, which also have people's scores."""
    for engines in pairs:
        for row in task.rows:
            outputs = [row["outputs"].get(engine) for engine in engines]
            if all(each and estimator in each["qe"] for each in outputs):
                fields = {"source": row["source"], "document": f"{engines} {row['document']}"}
                for name, each in zip("ab", outputs, strict=True):
                    fields |= {name: each["text"], f"{name}_score": each["score"]}
                    fields[f"{name}_signal_qe"] = each["qe"][estimator]
                yield fields


def choosing(sets: list[JudgedSet], estimator: str) -> Iterator[str]:
    """Between every two of each set's engines."""
    figures, said, right = [], list[float](), list[bool]()
    for task in sets:
        if not (rows := list(paired(task, combinations(task.engines, 2), estimator))):
            continue
        choices = list(_load(task).choose_many(rows))
        scores, signal = (
            np.array([(row[f"a_{name}"], row[f"b_{name}"]) for row in rows])
            for name in ("score", "signal_qe")
        )
        lead = (scores[:, 0] - scores[:, 1]) * [row["a"] != row["b"] for row in rows]
        takes_first = np.array([each.engine == "a" for each in choices])
        by_signal = (np.sign(signal[:, 0] - signal[:, 1]) + 1) / 2  # A tie is a coin.
        chosen = np.where(takes_first, *scores.T)
        found = caught(chosen, np.array([each.quality or 0 for each in choices]))
        figures.append((readers.share(lead, takes_first), readers.share(lead, by_signal), found))
        by_model = np.array([each.reason == "model" for each in choices])
        said += [each.confidence for each in choices if each.reason == "model"]
        right += (chosen == scores.max(axis=1))[by_model].tolist()
    yield "share {:+.1f}, the signal alone {:+.1f}, caught {:.0f}".format(*np.mean(figures, axis=0))
    yield readers.calibration(np.array(said), np.array(right))


def caught(scores: Floats, quality: Floats) -> float:
    """The percentage of the worst tenth that is in the fifth of lowest quality."""
    ties = np.random.default_rng(0).random((2, len(scores)))
    worst, lowest = np.lexsort((ties[0], scores)), np.lexsort((ties[1], quality))
    return float(100 * np.isin(worst[: len(scores) // 10], lowest[: len(scores) // 5]).mean())


def asking(task: JudgedSet, estimator: str) -> Iterator[str]:
    pairs = [(first, _ASKING[2]) for first in task.engines if first.startswith(_ASKING[1])]
    rows: list[Row] = [row | {"document": None} for row in paired(task, pairs, estimator)]
    qualities = [each.quality or 0 for each in _load(task, engines="a").choose_many(rows)]
    first, second = (np.mean([row[f"{name}_score"] for row in rows]) for name in "ab")
    yield f"the first engine scores {first:.2f}, and the second {second:.2f}"
    sizes = [len(row["source"]) for row in rows]
    for share in _SHARES:
        below = round(float(np.quantile(qualities, share)), 3)
        lazy = (row | {"b": lambda _, row=row: row["b"]} for row in rows) if share < 1 else rows
        choices = list(_load(task, ask_below=below).choose_many(lazy))
        asked = ["b" in each.asked for each in choices]
        score = np.mean([row[f"{c.engine}_score"] for row, c in zip(rows, choices, strict=True)])
        yield (
            f"under {below:.2f}: {np.mean(asked):.0%} of the rows, "
            f"{np.average(asked, weights=sizes):.0%} of the characters; scores {score:.2f}, "
            f"{(score - first) / (second - first):.0%} of the second's lead"
        )


def _load(task: JudgedSet, engines: str = "a,b", **options: Any) -> Selector:
    source, target = task.languages
    return Selector.load(source_lang=source, target_lang=target, engines=engines, **options)


def main(folder: Path) -> None:
    logging.disable()
    sets = {each.name: each for each in readers.load(folder, "today")}
    for estimator in _ESTIMATORS:
        print(estimator, *choosing([*sets.values()], estimator), "", sep="\n")
    print(*asking(sets[_ASKING[0]], _ESTIMATORS[0]), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
