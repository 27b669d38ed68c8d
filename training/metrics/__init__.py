"""Corpus metrics, each made for a target language."""

from training.metrics.bleu import bleu
from training.metrics.chrf import chrf
from training.metrics.metric import Metric
from training.metrics.ter import ter

METRICS = {"bleu": bleu, "chrf": chrf, "ter": ter}

__all__ = ["METRICS", "Metric"]
