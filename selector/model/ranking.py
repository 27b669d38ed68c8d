"""From features to a score per candidate. One SVM judges pairs, for any number of engines."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.features.columns import Columns

EXPECTED_GAIN = "expected_gain"
# What these faults cost, in typical leads. References hold too few for training to learn it, and a
# corpus metric thinks them no worse than any other wrong word.
PENALTIES = {
    "lost_placeholders": 4.0,
    "lost_numbers": 0.5,
    "unknown_words": 0.1,
    "unknown_share": 3.0,
}
# So too for output that breaks off: each token that it lacks of this share of both the source's
# length and the longest candidate's.
_SHORTEST_SHARE, _MISSING_TOKEN = 0.6, 2.0
_LONGEST_LEAD = 4.0


def feature_names(columns: Columns, engines: Sequence[str]) -> list[str]:
    of_source = [f"source_{name}_for_" for name in columns.source]
    return [*columns.candidate, *(name + each for each in engines for name in ["is_", *of_source])]


def features(columns: Columns) -> Floats:
    """[rows, engines, `feature_names`]. Each engine has its own copy of the source's features."""
    own = np.array(list(columns.candidate.values()), np.float32)  # [columns, rows, engines]
    count, rows, engines = own.shape
    source = np.array([np.ones(rows), *columns.source.values()], np.float32).T
    values = np.zeros((rows, engines, count + engines * source.shape[1]), np.float32)
    values[..., :count] = own.transpose(1, 2, 0)
    for engine in range(engines):
        values[:, engine, count + engine * source.shape[1] :][:, : source.shape[1]] = source
    return values


@cache
def pairs(engines: int) -> tuple[Ints, Ints]:
    """Every engine with each of its rivals."""
    own, rival = (1 - np.eye(engines)).nonzero()
    return own, rival


def differences(values: Floats) -> Floats:
    """From [rows, engines, ...] to [rows * `pairs`, ...]."""
    own, rival = pairs(values.shape[1])
    return (values.take(own, axis=1) - values.take(rival, axis=1)).reshape(-1, *values.shape[2:])


def scores(values: Floats, svm: Callable[[Floats], Floats]) -> Floats:
    """[rows, engines]: each candidate's margin over its rivals; of a linear SVM, its score."""
    rows, engines, _ = values.shape
    return svm(differences(values)).reshape(rows, engines, engines - 1).sum(axis=2) / engines


def penalties(values: Floats, names: Sequence[str]) -> Floats:
    """[rows, engines]"""
    size = values[..., names.index("length")] + 1
    source_size = size * np.exp(-values[..., names.index("length_ratio")])
    shortest = _SHORTEST_SHARE * np.minimum(source_size, size.max(axis=1, keepdims=True))
    total = _MISSING_TOKEN * np.maximum(shortest - size, 0, dtype=float)
    for name, cost in PENALTIES.items():
        if name in names:
            total += cost * values[..., names.index(name)]
    return total


def leads(score: Floats, usable: Bools) -> Floats:
    """[rows, engines]: how far each candidate is ahead of the best usable one of its rivals."""
    _, rival = pairs(score.shape[1])
    rivals = np.where(usable, score, -np.inf).take(rival, axis=1).reshape(*score.shape, -1)
    return np.where(usable, score - rivals.max(axis=2), -np.inf)


def confidence_inputs(lead: Floats, values: Floats, names: Sequence[str]) -> Floats:
    """[rows, engines, 3]. Candidates that are alike often tie, and then neither is better."""
    length = values[..., names.index("length")]
    alike = values[..., names.index("word_agreement")] ** 4
    same_length = length.min(axis=1, keepdims=True) == length.max(axis=1, keepdims=True)
    bounded = _LONGEST_LEAD * np.tanh(lead / _LONGEST_LEAD)
    return np.array([bounded, alike, alike * same_length], np.float32).transpose(1, 2, 0)
