"""Corpus metrics of overlap with a translation, each made for a target language."""

from collections.abc import Callable

from training.targets.metrics.bleu import Bleu, bleu
from training.targets.metrics.chrf import chrf
from training.targets.metrics.metric import Metric, SacreMetric
from training.targets.metrics.ter import ter

METRICS: dict[str, Callable[[str], SacreMetric]] = {"bleu": bleu, "chrf": chrf, "ter": ter}

__all__ = ["METRICS", "Bleu", "Metric", "bleu", "ter"]
