"""`selector-train compare`: the paper's two tables, for any data."""

from dataclasses import dataclass, replace
from functools import partial

from selector.errors import DataError
from training.commands.plan import Plan
from training.evaluation import cross_validation as cv
from training.evaluation.scores import Scores, score_choices
from training.features.training_set import prepare
from training.parallel import in_parallel
from training.targets import translations
from training.targets.labelling import label
from training.targets.labels import winners
from training.targets.metrics import SCORE, bleu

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
    settings, data = plan.settings, prepare(plan.corpus, plan.settings, plan.families, folds)
    if settings.metric == SCORE or not (rows := data.comparable).any():
        raise DataError("the tables need independent references, not plain post-edits or scores")
    target, examples = data.target[rows], data.examples[rows]
    labelled, chosen = {}, {}
    for name, labels in ((HEURISTIC, "ngram"), (SEARCH, "anneal")):
        own = replace(data, settings=replace(settings, labels=labels))
        labelled[name] = label(target, examples, own.settings).labels
        parts = in_parallel(partial(cv.run_fold, own), cv.folds(own, every_block=True), name)
        chosen[name] = cv.Predictions.join(parts).only(rows).engine
    first, second = (score_choices(target, settings.engines, each) for each in (labelled, chosen))
    counts, _ = translations.count(examples, bleu(settings.target_lang))
    return Tables(first, second, float((winners(counts).sum(axis=1) > 1).mean()), len(data.blocks))
