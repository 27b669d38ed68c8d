"""Fits how the general model follows the signal `qe`. Run it again whenever that model changes.

    python -m models.recipes.qe data/readers

It learns from the sets of kind `fit` that have published estimates. Each pairing of a set and an
estimator counts alike.
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks import readers
from benchmarks.readers import JudgedSet
from selector.arrays import Floats
from selector.chooser import Chooser
from selector.model import general
from selector.model.folder import load_model
from selector.model.manifest import QeSpec
from selector.qe import following
from selector.request import Request
from selector.text.row import prepare

_PAIRS, _BATCH = 12_000, 400  # Of one set.
# What the general model adds on these few sets overstates what it adds on others.
_TRUST = 0.5
_SIZE_COSTS = np.arange(11) / 10


@dataclass(frozen=True)
class Pairs:
    """Two outputs of each source, between which the checks do not decide. Arrays are [rows, 2]."""

    sources: list[str]
    score: Floats  # People's.
    qe: Floats
    general: Floats
    engine_mean: Floats  # The mean score of the output's engine.

    @property
    def lead(self) -> Floats:
        return self.score[:, 0] - self.score[:, 1]

    def leads(self) -> Floats:
        """[rows, `LEADS`] of the first output. The better engine counts as preferred."""
        ahead = self.engine_mean > self.engine_mean[:, ::-1]
        return following.leads(self.qe, self.general, ahead.astype(float))[:, 0, 1]


def general_chooser(task: JudgedSet) -> Chooser:
    source_lang, target_lang = task.languages
    manifest = general.manifest_for(["a", "b"], source_lang, target_lang)
    return Chooser(load_model(general.FOLDER, manifest, general.language_files(target_lang)))


def _pairs(task: JudgedSet) -> Iterator[Pairs]:
    mean = {engine: task.mean_score(engine) for engine in task.engines}
    drawn = [
        (row["source"], [row["outputs"][engine] | {"mean": mean[engine]} for engine in two])
        for row in task.rows
        for two in combinations([each for each in task.engines if each in row["outputs"]], 2)
        if all(row["outputs"][engine]["qe"] for engine in two)
    ]
    if not (drawn := random.Random(0).sample(drawn, min(_PAIRS, len(drawn)))):
        return
    requests = [Request(source, [each["text"] for each in two]) for source, two in drawn]
    usable, own = _assess(requests, general_chooser(task))
    for estimator in drawn[0][1][0]["qe"]:
        values = np.array(
            [
                [(e["score"], e["qe"].get(estimator, np.nan), e["mean"]) for e in two]
                for _, two in drawn
            ]
        )
        kept = usable.all(axis=1) & ~np.isnan(values).any(axis=(1, 2))
        score, qe, engine_mean = values[kept].transpose(2, 0, 1)
        yield Pairs([drawn[at][0] for at in kept.nonzero()[0]], score, qe, own[kept], engine_mean)


def _assess(requests: list[Request], chooser: Chooser) -> tuple[Floats, Floats]:
    """Which candidates the checks leave, and the general model's own scores."""
    usable, scores = [], []
    for at in range(0, len(requests), _BATCH):
        batch = requests[at : at + _BATCH]
        _, screenings, prediction = chooser.assess(batch, [prepare(*each) for each in batch])
        usable += [each.usable for each in screenings]
        assert prediction.score is not None
        scores.append(prediction.score)
    return np.array(usable), np.concatenate(scores)


def fit(sets: list[Pairs]) -> QeSpec:
    # A pair counts by how much better one output is, since that is what a wrong choice loses.
    x, lead = np.concatenate([each.leads() for each in sets]), [each.lead for each in sets]
    weight = np.concatenate([abs(each) / abs(each).sum() for each in lead])
    weights = _logistic(x, np.concatenate(lead) > 0, weight)
    weights[following.LEADS.index("general_score")] *= _TRUST

    # Confidence is fitted with no engine preferred, and to both outputs of a pair.
    inputs, unbeaten, shares = [], [], []
    for each in sets:
        leads = following.leads(each.qe, each.general, np.zeros(2)) @ weights
        inputs.append(following.confidence_inputs(leads, each.qe)[:, [0, 1], [1, 0]].reshape(-1, 4))
        unbeaten.append((each.score >= each.score[:, ::-1]).ravel())
        shares.append(np.full(each.score.size, 1 / each.score.size))
    confidence = _logistic(np.concatenate(inputs), np.concatenate(unbeaten), np.concatenate(shares))

    usual = np.mean([np.percentile(following.log_sizes(each.sources), 25) for each in sets])
    spec = QeSpec(weights.round(4).tolist(), confidence.round(4).tolist(), round(np.exp(usual)), 0)
    options = (replace(spec, size_cost=float(cost)) for cost in _SIZE_COSTS)
    return max(options, key=lambda option: sum(_caught(each, option) for each in sets))


def _logistic(x: Floats, y: Floats, weight: Floats) -> Floats:
    signed = x * (2 * y - 1)[:, None]
    return minimize(lambda w: weight @ np.logaddexp(0, -signed @ w), np.zeros(x.shape[1])).x


def _caught(pairs: Pairs, spec: QeSpec) -> float:
    """The share of the worst tenth of the outputs that is in the fifth of lowest quality."""
    quality = following.quality(spec, pairs.qe, pairs.sources)
    worst, lowest = (np.argsort(each, axis=None, kind="stable") for each in (pairs.score, quality))
    return float(np.isin(worst[: worst.size // 10], lowest[: lowest.size // 5]).mean())


def main() -> None:
    spec = fit([pairs for each in readers.load(Path(sys.argv[1]), "fit") for pairs in _pairs(each)])
    general.QE.write_text(json.dumps(asdict(spec)) + "\n")
    print(spec)


if __name__ == "__main__":
    main()
