"""Labels: for each row, the engine that the selector should have chosen."""

from training.targets.labels.anneal import Annealed, anneal, selected
from training.targets.labels.ngram import ngram_labels, winners

__all__ = ["Annealed", "anneal", "ngram_labels", "selected", "winners"]
