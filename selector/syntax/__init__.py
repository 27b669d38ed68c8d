"""Part-of-speech tags and Universal Dependencies trees from a small ONNX graph."""

from selector.syntax.annotator import Annotator
from selector.syntax.parses import RELATIONS, TAGS, Parses

__all__ = ["RELATIONS", "TAGS", "Annotator", "Parses"]
