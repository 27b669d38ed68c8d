"""Fits a model, measures that way of fitting on held-out rows, and falls back if it loses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from selector.arrays import Bools, Floats
from training.evaluation import cross_validation as cv
from training.evaluation.cross_validation import Predictions
from training.evaluation.scores import BEST_POSSIBLE, GENERAL, SELECTOR, Scores, score_choices
from training.features.training_set import TrainingSet
from training.fit.fallback import fit_fallback, general_model
from training.fit.model import Package, fit
from training.fit.reference_bias import measure_bias
from training.parallel import in_parallel
from training.targets import knows_best
from training.targets.labelling import label
from training.targets.metrics import SCORE
from training.targets.significance import PROBABLY, Estimate

_MANY_SUSPECT = 0.1  # A share of the rows. Chance alone makes a few percent look suspect.


@dataclass(frozen=True)
class Evaluated:
    package: Package  # What is to be published,
    kind: Literal["trained", "general", "one engine"]
    held_out: Predictions  # and its choices for rows that it was not fitted to.
    # The rest is empty if no rows can compare the engines.
    scores: Scores | None = None
    without_suspects: Scores | None = None  # If biased references made the selector seem to lose.
    with_half: Predictions | None = None  # The trained model's choices after half the training.
    annealing: tuple[float, ...] = ()  # The best score after each sweep.

    @property
    def deciding_scores(self) -> Scores | None:
        """Those that the guard went by."""
        return self.without_suspects or self.scores

    @property
    def gain(self) -> Estimate | None:
        """What is claimed for `package`. A fallback was picked on the same rows, so it claims 0."""
        if (scores := self.deciding_scores) is None:
            return None
        return scores[SELECTOR].gain if self.kind == "trained" else Estimate(0.0, 0.0, 0.0)


def fit_and_evaluate(data: TrainingSet, rates: Floats | None) -> Evaluated:
    """`rates` are as for `fit`."""
    found = _cross_validate(data, rates)
    if not data.comparable.any():
        return found

    deciding = data.comparable
    scores, annealing = _measure(found.held_out.only(deciding), data)
    found = replace(found, scores=scores, annealing=annealing)
    if _loses(scores, data) and (suspect := _suspect_rows(data)).any():
        # References that were made from one engine's output must not decide for that engine.
        deciding = deciding & ~suspect
        trusted = found.held_out.only(deciding)
        choices = {SELECTOR: trusted.engine}
        scores = score_choices(data.target[trusted.rows], data.settings.engines, choices)
        found = replace(found, without_suspects=scores)
    if found.kind == "one engine":
        return _falling_back(found, found.package, data)
    if _loses(scores, data):
        best = data.settings.engines.index(scores.best_engine)
        return _falling_back(found, fit_fallback(data, deciding, found.package, best), data)
    return found


def _cross_validate(data: TrainingSet, rates: Floats | None) -> Evaluated:
    """Fit to all the rows, and to those of each fold."""
    folds, halved = cv.folds(data), cv.halved_folds(data)
    jobs: list[Callable[[], Any]] = [partial(fit, data, rates)]
    jobs += (partial(cv.run_fold, data, fold, rates) for fold in (*folds, *halved))
    # Each job builds tables of its own, which from a large memory take gigabytes.
    package, *parts = in_parallel(lambda job: job(), jobs, "Fitting", alone=data.corpus.large)
    return Evaluated(
        package,
        "trained" if package.manifest.ranker else "one engine",
        Predictions.join(parts[: len(folds)]),
        with_half=Predictions.join(parts[len(folds) :]) if halved else None,
    )


def _falling_back(found: Evaluated, package: Package, data: TrainingSet) -> Evaluated:
    """A fallback's choices owe nothing to the tables, so they are as good as held out."""
    chosen = cv.predict(cv.load(package, data), data.examples, found.held_out.rows)
    return replace(
        found,
        package=package,
        kind="general" if package.manifest.ranker else "one engine",
        held_out=replace(chosen, quality=found.held_out.quality),
        with_half=None,
    )


def _measure(chosen: Predictions, data: TrainingSet) -> tuple[Scores, tuple[float, ...]]:
    """`Evaluated.scores` and `Evaluated.annealing`."""
    target, examples, settings = data.target[chosen.rows], data.examples[chosen.rows], data.settings
    general = cv.predict(cv.load(general_model(settings), data), data.examples, chosen.rows)
    oracle = label(target, examples, replace(settings, labels="anneal"))
    choices = {GENERAL: general.engine, SELECTOR: chosen.engine}
    if knows_best(examples, settings).all():
        choices[BEST_POSSIBLE] = oracle.labels
    curve = tuple(target.metric.sign * each for each in oracle.curve)
    return score_choices(target, settings.engines, choices), curve


def _loses(scores: Scores, data: TrainingSet) -> bool:
    gain = scores[SELECTOR].gain
    if data.settings.preset == "paper":
        return False
    # A few references must not overrule many post-edits by chance.
    return gain.value < 0 and not (data.target.mostly_biased and gain.exceeds(-PROBABLY))


def _suspect_rows(data: TrainingSet) -> Bools:
    """[rows]: those in documents that look like hidden post-edits, if there are many."""
    if data.settings.metric == SCORE:
        return np.zeros_like(data.comparable)
    suspect = (measure_bias(data).trust < 0.5) & data.comparable
    return suspect & (_MANY_SUSPECT <= suspect.sum() / data.comparable.sum() < 0.5)
