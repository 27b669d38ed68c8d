"""What the model should have chosen, from translations or from scores."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from selector.arrays import Bools, Ints
from training.corpus.blocks import assign_groups
from training.corpus.example import Example
from training.corpus.validation import FEWEST_ROWS
from training.settings import Settings
from training.targets import scores, translations
from training.targets.metrics import METRICS, SCORE
from training.targets.significance import paired_test
from training.targets.target import Target

__all__ = ["Target", "comparable", "knows_best", "make_target", "metric_for", "weigh"]

_FEWEST_FOR_LEADER = 20  # Rows.
_CLEARLY = 2.0  # Standard errors.


def metric_for(examples: Sequence[Example], settings: Settings) -> str:
    """The metric that the user named, else scores where there are enough, else BLEU."""
    if settings.metric:
        return settings.metric
    _, comparable = scores.weigh(examples, len(settings.engines))
    translated = any(each.reference is not None for each in examples)
    return SCORE if comparable.sum() >= FEWEST_ROWS or not translated else "bleu"


def weigh(examples: Sequence[Example], settings: Settings) -> translations.Weights:
    """Each row's `Target.weight` and `Target.unbiased`."""
    kind = scores if settings.metric == SCORE else translations
    return kind.weigh(examples, len(settings.engines))


def comparable(
    examples: Sequence[Example], weights: translations.Weights, settings: Settings
) -> Bools:
    """[rows]: the unbiased ones, unless they are a few among others and show no clear leader."""
    weight, unbiased = weights
    own = list(compress(examples, unbiased))
    choices = len({each.row.source for each in own if each.is_open})
    if choices >= FEWEST_ROWS or not weight[~unbiased].any():
        return unbiased
    if choices < _FEWEST_FOR_LEADER:
        return np.zeros_like(unbiased)
    weights = translations.Weights(weight[unbiased], unbiased[unbiased])
    target = make_target(own, weights, assign_groups(own), settings)
    return unbiased & paired_test(target, *target.ranking[:2].tolist()).exceeds(_CLEARLY)


def knows_best(examples: Sequence[Example], settings: Settings) -> Bools:
    """[rows]: those that show their own best output, and do not only count towards a mean."""
    scored = ~np.isnan(scores.given(examples, len(settings.engines)))
    return (scored.sum(axis=1) > 1) | (settings.metric != SCORE)


def make_target(
    examples: Sequence[Example], weights: translations.Weights, groups: Ints, settings: Settings
) -> Target:
    metric = METRICS[settings.metric](settings.target_lang)
    if settings.metric == SCORE:
        counts, observed = scores.count(examples, len(settings.engines))
    else:
        counts, observed = translations.count(examples, metric)
    return Target(metric, counts, observed, weights.values, groups, weights.unbiased)
