"""Corpus metrics, each made for a target language."""

from training.targets.metrics.bleu import bleu
from training.targets.metrics.chrf import chrf
from training.targets.metrics.metric import Metric
from training.targets.metrics.ter import ter

METRICS = {"bleu": bleu, "chrf": chrf, "ter": ter}

__all__ = ["METRICS", "Metric"]
