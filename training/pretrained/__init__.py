"""Pretrained models, made ready for `selector.pretrained`. Only a first export needs torch."""

from training.pretrained.cache import Exported, Family
from training.pretrained.exports import default_model, export
from training.pretrained.scores import CachedScorer

__all__ = ["CachedScorer", "Exported", "Family", "default_model", "export"]
