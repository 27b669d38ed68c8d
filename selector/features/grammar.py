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

Annotators = list[Annotator | None]  # The source's and the target's.
Parsed = tuple[Parses | None, list[Parses]]  # The sources, and each engine's candidates.
_parsed = WeakKeyDictionary[Batch, Parsed]()  # Both families want the same parses.


def load(*paths: Path | None) -> Annotators:
    return [Annotator(path) if path else None for path in paths]


def pos(batch: Batch, annotators: Annotators) -> Columns:
    return _describe(batch, annotators, syntax.pos, syntax.POS_NAMES)


def dependencies(batch: Batch, annotators: Annotators) -> Columns:
    columns = _describe(batch, annotators, syntax.tree, syntax.TREE_NAMES)
    source, candidates = _parse(batch, annotators)
    if source is not None and candidates:
        contrasts = [syntax.contrast(source, each) for each in candidates]
        columns.candidate.update(_by_engine(syntax.CONTRAST_NAMES, contrasts))
    return columns


def _describe(
    batch: Batch, annotators: Annotators, measure: Callable[[Parses], Floats], names: Sequence[str]
) -> Columns:
    source, candidates = _parse(batch, annotators)
    return Columns(
        source={} if source is None else dict(zip(names, measure(source).T, strict=True)),
        candidate=_by_engine(names, list(map(measure, candidates))) if candidates else {},
    )


def _by_engine(names: Sequence[str], values: list[Floats]) -> Named:
    """From [rows, names] for each engine to [rows, engines] for each name."""
    return dict(zip(names, np.stack(values).T, strict=True))


def _parse(batch: Batch, annotators: Annotators) -> Parsed:
    if batch not in _parsed:
        (source, target), (sources, *candidates) = annotators, zip(*batch.spelled, strict=True)
        _parsed[batch] = (
            source.annotate(sources) if source else None,
            [target.annotate(each) for each in candidates] if target else [],
        )
    return _parsed[batch]


POS = Family("parts of speech", pos, FILES, load, "annotators")
DEPENDENCIES = Family("dependency trees", dependencies, FILES, load, "annotators")
