"""Fits what a candidate pays for going against its document. Run it after `models.recipes.qe`.

    python -m models.recipes.documents data/readers

Consistency is worth having, but the judges rated single rows and cannot say how much. So each price
is the highest that loses them no more than a budget, against the price that they like best.
"""

import json
import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks import readers
from benchmarks.readers import JudgedSet
from models.recipes.qe import general_chooser
from selector.arrays import Floats
from selector.documents import PRICES, Document, Prices
from selector.request import Request

# Percent of the room between a coin and the better output in every row. Whoever pays for a signal
# wants nearly all of its gain.
_BUDGETS = Prices(plain=1.5, with_signals=0.1)
_PRICES = 0, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.2


def paired(task: JudgedSet, estimator: str | None) -> Iterator[tuple[Request, float]]:
    """Every two engines' documents, and by how much people preferred the second output."""
    for two in combinations(task.engines, 2):
        for row in task.rows:
            a, b = outputs = [row["outputs"].get(engine) for engine in two]
            if a and b and (not estimator or (estimator in a["qe"] and estimator in b["qe"])):
                signals = [{"qe": each["qe"][estimator]} for each in outputs] if estimator else None
                texts, name = (a["text"], b["text"]), f"{two} {row['document']}"
                request = Request(row["source"], texts, signals=signals, document=name)
                yield request, (b["score"] - a["score"]) * (a["text"] != b["text"])


def shares(task: JudgedSet, estimator: str | None) -> Floats:
    """[`_PRICES`]: the percent of the room that is won."""
    requests, leads = zip(*paired(task, estimator), strict=True)
    offers = [each.offer for each in general_chooser(task).verdicts(requests)]
    engines = np.array([Document().settle(offers, Prices(each, each)) for each in _PRICES])
    return 100 * (2 * engines - 1) @ leads / np.abs(leads).sum()


def highest_price(by_set: list[Floats], budget: float) -> float:
    mean = np.mean(by_set, axis=0)
    print(*(f"{price}: {share:+.1f}" for price, share in zip(_PRICES, mean, strict=True)), sep="  ")
    return float(np.max(np.compress(mean >= mean.max() - budget, _PRICES)))


def main() -> None:
    plain, with_signals = list[Floats](), list[Floats]()
    for task in readers.load(Path(sys.argv[1]), "fit"):
        plain.append(shares(task, None))
        outputs = (row["outputs"].get(engine) for row in task.rows for engine in task.engines)
        estimators = {name for each in outputs if each for name in each["qe"]}
        with_signals += (shares(task, name) for name in sorted(estimators))
    prices = Prices(*map(highest_price, (plain, with_signals), _BUDGETS))
    PRICES.write_text(json.dumps(prices._asdict()) + "\n")
    print(prices)


if __name__ == "__main__":
    main()
