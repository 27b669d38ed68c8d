"""Labels: for each row, the engine that the selector should have chosen."""

from training.labels.anneal import Annealed, Schedule, anneal, selected
from training.labels.ngram import ngram_labels, winners

__all__ = ["Annealed", "Schedule", "anneal", "ngram_labels", "selected", "winners"]
