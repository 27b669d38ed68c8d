"""`selector-train label`: the best engine for each row of some files."""

from argparse import Namespace
from itertools import compress

import numpy as np

from selector.errors import DataError
from training.commands.plan import first_settings, read_corpus
from training.targets import judge_for
from training.targets.labels import label


def run(args: Namespace) -> str:
    """A line for each row: an engine's name, or nothing if the row has nothing to go by."""
    settings = first_settings(args.log).updated(vars(args), languages=False)
    corpus = read_corpus(settings, args.data, args.log)
    judge = judge_for(corpus.examples, settings)
    known = judge.knows_best(corpus.examples) & (judge.weigh(corpus.examples)[0] > 0)
    if not (examples := list(compress(corpus.examples, known))):
        raise DataError("a row's best engine is known only where two of its outputs have scores")
    alike = np.ones(len(examples))
    target = judge.target(examples, alike, alike > 0, np.arange(len(examples)))
    names = [""] * corpus.rows_read
    for example, engine in zip(examples, label(target, examples, settings).labels, strict=True):
        names[example.number] = settings.engines[engine]
    return "\n".join(names)
