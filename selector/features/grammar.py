"""The POS and dependency families: `syntax`'s features, for each side with an annotator."""

from collections.abc import Callable, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from selector.arrays import Floats
from selector.features import syntax
from selector.features.family import Columns, Family, Named
from selector.syntax import Annotator, Parses
from selector.text.batch import Batch

FILES = "source-annotator.onnx", "target-annotator.onnx"

Parsed = tuple[Parses | None, list[Parses]]  # The sources, and each engine's candidates.


class Annotators:
    """The source's and the target's. Both families ask for the parses of a batch, made once."""

    def __init__(self, *paths: Path | None) -> None:
        self._source, self._target = (Annotator(path) if path else None for path in paths)
        self._parsed = WeakKeyDictionary[Batch, Parsed]()

    def parse(self, batch: Batch) -> Parsed:
        if batch not in self._parsed:
            sources, *candidates = zip(*batch.spelled, strict=True)
            self._parsed[batch] = (
                self._source.annotate(sources) if self._source else None,
                [self._target.annotate(each) for each in candidates] if self._target else [],
            )
        return self._parsed[batch]


def pos(batch: Batch, annotators: Annotators) -> Columns:
    return _describe(batch, annotators, syntax.pos, syntax.POS_NAMES)


def dependencies(batch: Batch, annotators: Annotators) -> Columns:
    columns = _describe(batch, annotators, syntax.tree, syntax.TREE_NAMES)
    source, candidates = annotators.parse(batch)
    if source is not None and candidates:
        contrasts = [syntax.contrast(source, each) for each in candidates]
        columns.candidate.update(_by_engine(syntax.CONTRAST_NAMES, contrasts))
    return columns


def _describe(
    batch: Batch, annotators: Annotators, measure: Callable[[Parses], Floats], names: Sequence[str]
) -> Columns:
    source, candidates = annotators.parse(batch)
    return Columns(
        source={} if source is None else dict(zip(names, measure(source).T, strict=True)),
        candidate=_by_engine(names, list(map(measure, candidates))) if candidates else {},
    )


def _by_engine(names: Sequence[str], values: list[Floats]) -> Named:
    """From [rows, names] for each engine to [rows, engines] for each name."""
    return dict(zip(names, np.stack(values).T, strict=True))


POS = Family("parts of speech", pos, FILES, Annotators, "paper", optional=True)
DEPENDENCIES = Family("dependency trees", dependencies, FILES, Annotators, "paper", optional=True)
