"""How the held-out choices compare with the engines, the general model and the best possible."""

from dataclasses import dataclass, replace

from training.evaluation.cross_validation import Fitted, load, predict
from training.evaluation.scores import BEST_POSSIBLE, GENERAL, SELECTOR, Scores, score_choices
from training.features.training_set import TrainingSet
from training.fit.fallback import general_model
from training.targets.labels import label


@dataclass(frozen=True)
class Evaluated(Fitted):
    scores: Scores | None = None  # None if no rows can compare the engines.
    annealing: tuple[float, ...] = ()  # The best score after each sweep.


def evaluate(fitted: Fitted, data: TrainingSet) -> Evaluated:
    if not data.comparable.any():
        return Evaluated(**vars(fitted))
    chosen = fitted.held_out.only(data.comparable)
    settings = data.settings
    target, examples = data.as_given[chosen.rows], data.examples[chosen.rows]
    general = predict(load(general_model(settings), data), data.examples, chosen.rows)
    oracle = label(target, examples, replace(settings, labels="anneal"))
    choices = {GENERAL: general.engine, SELECTOR: chosen.engine}
    if data.judge.knows_best(examples).all():
        choices[BEST_POSSIBLE] = oracle.labels
    curve = tuple(target.metric.sign * each for each in oracle.curve)
    scores = score_choices(target, settings.engines, choices)
    return Evaluated(**vars(fitted), scores=scores, annealing=curve)
