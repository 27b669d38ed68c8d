"""The POS and dependency families: `syntax`'s features, for each side with an annotator."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from selector.arrays import Floats
from selector.features import syntax
from selector.features.columns import Assets, Columns, Named
from selector.syntax import Annotator, Parses
from selector.text.batch import Batch

SOURCE, TARGET = "source-annotator", "target-annotator"  # Names of assets.


def pos(batch: Batch, assets: Assets) -> Columns:
    return _describe(batch, assets, syntax.pos, syntax.POS_NAMES)


def dependencies(batch: Batch, assets: Assets) -> Columns:
    columns = _describe(batch, assets, syntax.tree, syntax.TREE_NAMES)
    source, candidates = _parse(batch, assets.get(SOURCE), assets.get(TARGET))
    if source is not None and candidates:
        contrasts = [syntax.contrast(source, each) for each in candidates]
        columns.candidate.update(_by_engine(syntax.CONTRAST_NAMES, contrasts))
    return columns


def _describe(
    batch: Batch, assets: Assets, measure: Callable[[Parses], Floats], names: Sequence[str]
) -> Columns:
    source, candidates = _parse(batch, assets.get(SOURCE), assets.get(TARGET))
    return Columns(
        source={} if source is None else dict(zip(names, measure(source).T, strict=True)),
        candidate=_by_engine(names, list(map(measure, candidates))) if candidates else {},
    )


def _by_engine(names: Sequence[str], values: list[Floats]) -> Named:
    """From [rows, names] for each engine to [rows, engines] for each name."""
    return dict(zip(names, np.stack(values).T, strict=True))


@lru_cache(maxsize=1)  # Both families want the same parses.
def _parse(
    batch: Batch, source: Annotator | None, target: Annotator | None
) -> tuple[Parses | None, list[Parses]]:
    sources, *candidates = zip(*batch.spelled, strict=True)
    return (
        source.annotate(sources) if source else None,
        [target.annotate(each) for each in candidates] if target else [],
    )
