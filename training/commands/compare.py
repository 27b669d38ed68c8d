"""`selector-train compare`: the paper's two tables, for any data."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

from selector.errors import DataError
from training.commands.plan import first_settings, make_plan
from training.evaluation import cross_validation as cv
from training.evaluation.scores import score_choices
from training.features.training_set import prepare
from training.parallel import in_parallel
from training.targets.labels import bleu_counts, label, winners

HEURISTIC, SEARCH = "n-gram heuristic", "local search"


def run(args: Namespace) -> str:
    settings = first_settings(args.log).updated(vars(args) | {"preset": args.preset or "paper"})
    plan = make_plan(settings, args.data, logs=args.log)
    data = prepare(plan.corpus, settings, plan.families, args.folds)
    if not (data.judge.by_overlap and (rows := data.comparable).any()):
        raise DataError("the tables need independent references, not plain post-edits or scores")
    target, examples = data.as_given[rows], data.examples[rows]
    labelled, chosen = {}, {}
    for name, labels in ((HEURISTIC, "ngram"), (SEARCH, "anneal")):
        own = replace(data, settings=replace(settings, labels=labels))
        labelled[name] = label(target, examples, own.settings).labels
        parts = in_parallel(partial(cv.run_fold, own), cv.folds(own, every_block=True), name)
        chosen[name] = cv.Predictions.join(parts).only(rows).engine
    first, second = (score_choices(target, settings.engines, each) for each in (labelled, chosen))
    ties = (winners(bleu_counts(target, examples, settings)).sum(axis=1) > 1).mean()
    return (
        f"Table 1: the labels of {first.rows:,} rows\n\n{first.table()}\n\n"
        f"The heuristic ties on {ties:.1%} of the rows.\n\n"
        f"Table 2: the classifier under each labelling, {len(data.blocks)}-fold\n\n"
        f"{second.table()}\n\n{first.metric.signature}"
    )
