"""`selector-train evaluate`: measures a published model through the runtime."""

import logging
from argparse import Namespace
from dataclasses import replace

import numpy as np

from selector.model.folder import load_model
from selector.model.manifest import NAME, read_manifest
from training.commands.plan import read_corpus
from training.corpus.blocks import assign_groups
from training.deploy.seen import Seen
from training.evaluation.cross_validation import predict
from training.evaluation.scores import BEST_POSSIBLE, SELECTOR, score_choices
from training.settings import Settings
from training.targets import judge_for
from training.targets.labels import label

logger = logging.getLogger(__name__)


def run(args: Namespace) -> str:
    manifest = read_manifest(args.model / NAME)
    model, settings = load_model(args.model, manifest), Settings.of(manifest)
    settings = replace(settings, labels="anneal", metric=args.metric or settings.metric)
    corpus = read_corpus(settings, args.data, args.log)
    judge = judge_for(corpus.examples, settings)

    weight, unbiased = judge.weigh(corpus.examples)
    if not (kept := judge.comparable(corpus.examples, weight, unbiased)).any():
        logger.warning("These are post-edits, so the scores favour the output that was edited.")
        kept, weight = weight > 0, np.ones(len(weight))
    examples = [corpus.examples[row] for row in kept.nonzero()[0]]
    if others := len(corpus.examples) - len(examples):
        logger.info(f"Left out {others:,} rows that cannot compare the engines fairly.")
    if seen := int(Seen.of(args.model, manifest).has_source(examples).sum()):
        logger.warning(f"The model was trained on {seen:,} of these rows, so its gain is inflated.")

    target = judge.target(examples, weight[kept], unbiased[kept], assign_groups(examples))
    choices = {SELECTOR: predict(model, examples, np.arange(len(examples))).engine}
    if judge.knows_best(examples).all():
        choices[BEST_POSSIBLE] = label(target, examples, settings).labels
    scores = score_choices(target, settings.engines, choices)
    return f"{scores.table()}\n\n{scores.rows:,} rows; {scores.metric.signature}"
