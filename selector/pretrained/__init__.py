"""Scores for each word of each candidate, from pretrained models exported to ONNX."""

from selector.pretrained.adequacy import Adequacy
from selector.pretrained.fluency import Fluency

__all__ = ["Adequacy", "Fluency"]
