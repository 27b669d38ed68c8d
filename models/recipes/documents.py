"""Fits what a candidate pays for going against its document. Run it after `models.recipes.qe`.

    python -m models.recipes.documents data/readers

Consistency is worth having, but the judges rated single rows and cannot say how much. So each price
is the highest at which choosing by document loses them no more than `_BUDGET`.
"""

import json
import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.isotonic import isotonic_regression

from models.recipes.qe import fit_sets, general_chooser
from selector.arrays import Floats
from selector.documents import PRICES, Document, Prices
from selector.request import Request

_BUDGET = 1.0  # Percent of the room between a coin and the better output in every row.
_PRICES = 0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6


def paired(
    rows: list[dict[str, Any]], engines: list[str], estimator: str | None
) -> Iterator[tuple[Request, float]]:
    """Every two engines' documents, and by how much people preferred the second output."""
    for two in combinations(engines, 2):
        for row in rows:
            a, b = outputs = [row["outputs"].get(engine) for engine in two]
            if a and b and (not estimator or (estimator in a["qe"] and estimator in b["qe"])):
                signals = [{"qe": each["qe"][estimator]} for each in outputs] if estimator else None
                texts, name = (a["text"], b["text"]), f"{two} {row['document']}"
                request = Request(row["source"], texts, signals=signals, document=name)
                yield request, (b["score"] - a["score"]) * (a["text"] != b["text"])


def shares(rows: list[dict[str, Any]], info: dict[str, Any], estimator: str | None) -> Floats:
    """[`_PRICES`]: the percent of the room that is won."""
    requests, leads = zip(*paired(rows, info["engines"], estimator), strict=True)
    offers = [each.offer for each in general_chooser(info).verdicts(requests)]
    engines = np.array([Document().settle(offers, Prices(each, each)) for each in _PRICES])
    return 100 * (2 * engines - 1) @ leads / np.abs(leads).sum()


def highest_price(by_set: list[Floats]) -> float:
    mean = np.mean(by_set, axis=0)
    loss = isotonic_regression(mean[0] - mean)  # A higher price loses less only by chance.
    print(*(f"{price}: {share:+.1f}" for price, share in zip(_PRICES, mean, strict=True)), sep="  ")
    return float(np.max(np.compress(loss <= _BUDGET, _PRICES)))


def main() -> None:
    plain, with_signals = list[Floats](), list[Floats]()
    for rows, info in fit_sets(Path(sys.argv[1])):
        plain.append(shares(rows, info, None))
        outputs = (row["outputs"].get(engine) for row in rows for engine in info["engines"])
        estimators = {name for each in outputs if each for name in each["qe"]}
        with_signals += (shares(rows, info, name) for name in sorted(estimators))
    prices = Prices(highest_price(plain), highest_price(with_signals))
    PRICES.write_text(json.dumps(prices._asdict()) + "\n")
    print(prices)


if __name__ == "__main__":
    main()
