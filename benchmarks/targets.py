"""A set's references as training measures with them."""

from collections.abc import Sequence

import numpy as np

from benchmarks.rows import Row
from benchmarks.sets import BenchmarkSet
from selector.request import from_mapping
from selector.text.row import prepare
from training.corpus.blocks import assign_groups
from training.corpus.example import Example
from training.targets import Target
from training.targets.metrics import METRICS


def target_of(task: BenchmarkSet, rows: Sequence[Row], metric_name: str = "bleu") -> Target:
    """Its counts are of the outputs as they are, so that its scores are sacrebleu's."""
    requests = [from_mapping(row, task.engines) for row in rows]
    metric, references = METRICS[metric_name](task.target_lang), [row["reference"] for row in rows]
    counts = metric.count([each.candidates for each in requests], references)
    examples = [
        Example(at, each, prepare(*each), references[at], document=rows[at].get("document"))
        for at, each in enumerate(requests)
    ]
    every = np.ones(counts.shape[:2], bool)
    return Target(metric, counts, every, np.ones(len(rows)), assign_groups(examples), every[:, 0])
