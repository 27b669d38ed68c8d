"""Which features move a model's scores most."""

from dataclasses import dataclass

import numpy as np

from selector.model import ranking
from training.features.extract import Features
from training.fit.model import Fitted
from training.fit.stage import FittedStage

_MOST, _LEAST_SHARE = 12, 0.005
_PAIRS, _NGRAMS = 300, 6000  # How many are looked at.
_TINY = 1e-12


@dataclass(frozen=True)
class Feature:
    name: str
    share: float  # Of all the movement.
    evidence: bool  # A family in the n-gram evidence, not one of the SVM's own features.


def weigh_features(fitted: Fitted) -> list[Feature]:
    """The weightiest first, by how far the scores move when each is levelled out."""
    stage = fitted.stages[-1]
    moved = {(name, False): amount for name, amount in _in_svm(stage).items()}
    if families := _in_evidence(stage, fitted.problem.features):
        # The expected gain outweighs the rest, so it is shared out among the families behind it.
        gain = moved.pop((ranking.EXPECTED_GAIN, False)) / max(sum(families.values()), _TINY)
        moved |= {(name, True): gain * amount for name, amount in families.items()}
    total = max(sum(moved.values()), _TINY)
    found = [Feature(name, amount / total, evidence) for (name, evidence), amount in moved.items()]
    found.sort(key=lambda each: -each.share)
    return [each for each in found[:_MOST] if each.share >= _LEAST_SHARE]


def _in_svm(stage: FittedStage) -> dict[str, float]:
    score, option = stage.ranker.svm.decision_function, stage.ranker.option
    pairs = ranking.differences(option.values)  # [pairs, features]
    pairs = pairs[:: -(-len(pairs) // _PAIRS)]
    whole, column = score(pairs), np.arange(pairs.shape[1])
    return {
        name: float(np.abs(whole - score(pairs * (column != at))).mean())
        for at, name in enumerate(option.names)
    }


def _in_evidence(stage: FittedStage, features: Features) -> dict[str, float]:
    if stage.network is None:
        return {}
    names = stage.spec.evidence_features
    inputs = features.inputs_of(stage.spec.families)  # [n-grams, names]
    inputs = inputs[:: -(-len(inputs) // _NGRAMS)]
    whole, common = stage.network(inputs), np.isin(names, features.input_names([]))
    moved = {}
    for family in stage.spec.families:
        own = np.isin(names, features.input_names([family])) & ~common
        levelled = np.where(own, inputs.mean(axis=0), inputs)
        moved[family] = float(np.abs(stage.network(levelled) - whole).mean())
    return moved
