"""Fits a model, measures that way of fitting on held-out rows, and falls back if it loses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from selector.arrays import Floats
from selector.model.ranking import choose
from training.evaluation import cross_validation as cv
from training.evaluation.cross_validation import Predictions
from training.evaluation.scores import BEST_POSSIBLE, GENERAL, SELECTOR, Scores, score_choices
from training.features.training_set import TrainingSet
from training.fit.fallback import general_leaning_to
from training.fit.model import Package, fit
from training.parallel import in_parallel
from training.targets.labelling import label
from training.targets.significance import Estimate

_PROBABLY = 1.0  # Standard errors by which the general model must lose to be passed over.


@dataclass(frozen=True)
class Evaluated:
    package: Package  # What is to be published,
    kind: Literal["trained", "general", "one engine"]
    held_out: Predictions  # and its choices for rows that it was not fitted to.
    # The rest is empty if no rows can compare the engines.
    scores: Scores | None = None
    gain: Estimate | None = None  # Of `package`.
    with_half: Predictions | None = None  # The trained model's choices after half the training.
    annealing: tuple[float, ...] = ()  # The best score after each sweep.


def fit_and_evaluate(data: TrainingSet, rates: Floats | None) -> Evaluated:
    """`rates` are as for `fit`."""
    folds, halved = cv.folds(data), cv.halved_folds(data)
    jobs: list[Callable[[], Any]] = [partial(fit, data, rates)]
    jobs += (partial(cv.run_fold, data, fold, rates) for fold in (*folds, *halved))
    package, *parts = in_parallel(lambda job: job(), jobs, "Fitting")
    held_out = Predictions.join(parts[: len(folds)])
    found = Evaluated(package, "trained" if package.manifest.ranker else "one engine", held_out)
    if not data.comparable.any():
        return found

    compared, settings = held_out.only(data.comparable), data.settings
    target = data.target[compared.rows]
    best = settings.engines[target.ranking[0]]
    general = general_leaning_to(best, package)
    # Without the tables, which have seen these rows. Only its quality estimate needs them.
    bare = replace(package.manifest, families=[], quality=None)
    untrained = general_leaning_to(best, Package(bare, {}))
    by_general = cv.predict(cv.load(untrained, data), data.examples, held_out.rows)
    by_general = replace(by_general, quality=held_out.quality)
    oracle = label(target, data.examples[compared.rows], replace(settings, labels="anneal"))
    choices = {
        GENERAL: by_general.only(data.comparable).engine,
        SELECTOR: compared.engine,
        BEST_POSSIBLE: oracle.labels,
    }
    scores = score_choices(target, settings.engines, choices)
    curve = tuple(target.metric.sign * each for each in oracle.curve)
    found = replace(found, scores=scores, gain=scores[SELECTOR].gain, annealing=curve)

    if found.kind == "trained":
        if settings.preset == "paper" or scores[SELECTOR].gain.value >= 0:
            with_half = Predictions.join(parts[len(folds) :]) if halved else None
            return replace(found, with_half=with_half)
        if (gain := scores[GENERAL].gain).exceeds(-_PROBABLY):
            return replace(found, package=general, kind="general", held_out=by_general, gain=gain)
        package = package.taking(best)
    places = np.array([package.manifest.ranking.index(engine) for engine in settings.engines])
    held_out = replace(held_out, engine=choose(-places, data.usable[held_out.rows]))
    nothing = Estimate(0.0, 0.0, 0.0)
    return replace(found, package=package, kind="one engine", held_out=held_out, gain=nothing)
