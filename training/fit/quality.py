"""Fits the two regressions of `selector.model.quality`, if they foretell anything."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from selector.arrays import Bools, Floats, Ints
from selector.features import FAMILIES
from selector.model import sentences
from selector.model.manifest import QualitySpec
from selector.model.model import PLAIN_QUALITY, QUALITY
from selector.model.quality import TELLTALES, Estimator
from training.features.extract import Features
from training.features.training_set import TrainingSet
from training.fit import graphs

_PENALTY = 300.0  # In rows: with far fewer, the estimate stays near the mean.
_REFERENCE_ROWS = 50  # So many post-edits weigh as much as all the references, and more far more.
_UNUSUAL = 0.005  # The share of sound outputs that lies beyond each end of a usual range.
# The least correlation with the truth on held-out rows, and the same in standard errors.
_USEFUL, _CLEARLY = 0.1, 2.0


def fit_quality(
    data: TrainingSet, features: Features, families: Sequence[str]
) -> tuple[QualitySpec | None, dict[str, bytes]]:
    """The spec and its graphs; neither if held-out estimates say nothing of the truth."""
    known = ~np.isnan(data.quality) & ~data.set_aside
    blocks = np.unique(data.block[known.any(axis=1)])
    if len(blocks) < 2:
        return None, {}
    spec, weight = _describe(data, features, families), _weights(data, known)
    inputs = [features.values(names) for names in (spec.features, spec.plain_features)]

    def fit(own: Bools) -> list[Pipeline]:
        return [_ridge(x[own], data.quality[own], weight[own]) for x in inputs]

    estimated = np.zeros(known.shape)
    for rows in (data.block == block for block in blocks):
        main, plain = fit(known & ~rows[:, None])
        estimator = Estimator(spec, features.names(), main.predict, plain.predict)
        estimated[rows] = estimator(features.sentences[rows], data.is_sound[rows])
    if not _foretells(estimated, data.quality, weight * known, data.group):
        return None, {}
    exported = map(graphs.export_regression, fit(known), (x[known] for x in inputs))
    return spec, dict(zip((QUALITY, PLAIN_QUALITY), exported, strict=True))


def _ridge(x: Floats, y: Floats, weight: Floats) -> Pipeline:
    """A feature is clipped to its range in training, beyond which its weight was never tested."""
    model = make_pipeline(MinMaxScaler(clip=True), StandardScaler(), Ridge(_PENALTY))
    return model.fit(x.astype(float), y, ridge__sample_weight=weight)


def _describe(data: TrainingSet, features: Features, families: Sequence[str]) -> QualitySpec:
    unused = sentences.EXPECTED_UTILITY, sentences.CONSTANT
    names = [name for name in features.names(families) if name not in unused]
    local = features.columns(name for name in families if name in FAMILIES and FAMILIES[name].local)
    means = (name for name in sentences.pooled_names(local) if name.startswith("mean_"))
    plain = [*means, *features.layout["signals"].candidate]
    plain += (f"is_{engine}" for engine in data.settings.engines)
    ordinary = features.values(TELLTALES)[data.is_sound | ~data.is_sound.any()]
    ranges = np.quantile(ordinary, [_UNUSUAL, 1 - _UNUSUAL], axis=(0, 1)).T.tolist()
    ends = data.judge.quality_range or (np.nanmin(data.quality), np.nanmax(data.quality))
    lowest, highest = map(float, ends)
    usual = dict(zip(TELLTALES, ranges, strict=True))
    return QualitySpec(names, data.judge.quality_meaning, lowest, highest, usual, plain)


def _weights(data: TrainingSet, known: Bools) -> Floats:
    """[rows, engines]. A reference differs from an output in far more than an editor would change,
    so it counts little beside post-edits."""
    edited = known & data.judge.edited(data.examples)[:, None]
    pairs = edited.sum() * (known & ~edited).sum()
    return np.where(edited, 1, min(1, _REFERENCE_ROWS**2 / max(pairs, 1)))


def _foretells(estimated: Floats, true: Floats, weight: Floats, group: Ints) -> bool:
    """Whether it tells an engine's better outputs from its worse. Arrays are [rows, engines]."""
    share = weight / np.maximum(weight.sum(axis=0), 1e-30)
    a, b = (
        (each - (each * share).sum(axis=0)) * weight**0.5
        for each in (estimated, np.nan_to_num(true))
    )
    by_group = np.bincount(group, (a * b).sum(axis=1))[np.bincount(group, weight.sum(axis=1)) > 0]
    error = by_group.std() * len(by_group) ** 0.5
    least = max(_USEFUL * np.linalg.norm(a) * np.linalg.norm(b), _CLEARLY * error, 1e-12)
    return bool(by_group.sum() > least)
