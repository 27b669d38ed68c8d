"""Pretrained models, made ready for `selector.pretrained`. Only a first export needs torch."""

from training.pretrained.exports import Exported, Family, default_model, export
from training.pretrained.scores import cached

__all__ = ["Exported", "Family", "cached", "default_model", "export"]
