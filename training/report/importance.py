"""Which features move a model's scores most."""

from collections import defaultdict
from dataclasses import dataclass

from selector.features import FAMILIES
from selector.model.explain import weigh_features
from selector.model.model import Model
from selector.model.sentences import EXPECTED_UTILITY
from training.features.training_set import TrainingSet

_MOST, _LEAST_SHARE = 12, 0.005
_ROWS = 60  # How many are looked at.


@dataclass(frozen=True)
class Feature:
    name: str
    share: float  # Of all the movement.
    about: str  # What a family of the n-gram network knows. Empty for one of the SVM's features.


def rank_features(model: Model, data: TrainingSet) -> list[Feature]:
    """The weightiest first, by the mean size of their part in `--explain`."""
    moved = defaultdict[str, float](float)
    (rows,) = data.is_open.nonzero()
    for row in rows[:: max(1, len(rows) // _ROWS)]:
        for name, weight in weigh_features(model, data.examples[row].row, data.usable[row]).items():
            moved[name] += abs(weight)
    # The expected utility is shared out among the families behind it.
    families = {f: moved.pop(key) for f in FAMILIES if (key := f"{EXPECTED_UTILITY}.{f}") in moved}
    per_unit = moved.pop(EXPECTED_UTILITY, 0) / (sum(families.values()) or 1)
    amounts = [
        *((name, amount, "") for name, amount in moved.items()),
        *((name, amount * per_unit, FAMILIES[name].about) for name, amount in families.items()),
    ]
    total = sum(amount for _, amount, _ in amounts) or 1
    found = [Feature(name, amount / total, about) for name, amount, about in amounts]
    found.sort(key=lambda each: -each.share)
    return [each for each in found[:_MOST] if each.share >= _LEAST_SHARE]
