"""Corpus metrics, each made for a target language."""

from collections.abc import Callable
from typing import Any

from training.targets.metrics.bleu import Bleu, bleu
from training.targets.metrics.chrf import chrf
from training.targets.metrics.metric import Metric, SacreMetric
from training.targets.metrics.score import SCORE, score
from training.targets.metrics.ter import ter

METRICS: dict[str, Callable[[str], Any]] = {"bleu": bleu, "chrf": chrf, "ter": ter, SCORE: score}

__all__ = ["METRICS", "SCORE", "Bleu", "Metric", "SacreMetric", "bleu", "ter"]
