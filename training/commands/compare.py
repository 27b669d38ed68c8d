"""The paper's two tables, for any data."""

from dataclasses import dataclass, replace

import numpy as np

from selector.errors import DataError
from training.commands.plan import Plan
from training.corpus.bias import weigh
from training.evaluation.scores import Scores, score_choices
from training.fit.model import fit_model
from training.fit.sample import metric_of
from training.targets.labels import winners

HEURISTIC, SEARCH = "n-gram heuristic", "local search"


@dataclass(frozen=True)
class Tables:
    labels: Scores  # Table 1: the labelled data itself.
    classifier: Scores  # Table 2: held-out choices under each labelling.
    ties: float  # The share of rows that the heuristic cannot decide.
    folds: int

    def __str__(self) -> str:
        return (
            f"Table 1: the labels of {self.labels.rows:,} rows\n\n{self.labels.table()}\n\n"
            f"The heuristic ties on {self.ties:.1%} of the rows.\n\n"
            f"Table 2: the classifier under each labelling, {self.folds}-fold\n\n"
            f"{self.classifier.table()}\n\n{self.labels.signature}"
        )


def compare(plan: Plan, folds: int) -> Tables:
    settings = plan.settings
    weights = weigh(plan.corpus.examples, len(settings.engines))
    if not weights.unbiased:
        raise DataError("plain post-edits cannot compare engines; give independent references")
    fitted = {
        name: fit_model(
            replace(plan, settings=replace(settings, labels=labels)), weights, None, folds
        )
        for name, labels in ((HEURISTIC, "ngram"), (SEARCH, "anneal"))
    }
    sample = fitted[HEURISTIC].problem.sample
    labelled = {name: each.problem.folds[-1].best for name, each in fitted.items()}
    chosen = {name: each.choices for name, each in fitted.items()}
    first, second = (
        score_choices(sample.weighted_counts, settings.engines, choices, metric_of(settings))
        for choices in (labelled, chosen)
    )
    ties = float((winners(sample.bleu_counts).sum(axis=1) > 1).mean())
    return Tables(first, second, ties, len(np.unique(sample.block)))
