"""The general model as a user's own, for when their rows prove nothing better."""

from dataclasses import replace

import numpy as np

from selector.arrays import Bools
from selector.features import FAMILIES
from selector.model import general
from selector.model.folder import locate
from selector.model.model import CALIBRATOR, Model
from selector.model.ranking import choose
from training.features.training_set import TrainingSet
from training.fit.confidence import fit_calibrator
from training.fit.model import Package
from training.settings import Settings
from training.targets.significance import paired_test

_BIASES = (0.25, 0.5, 1.0, general.PREFERENCE)  # Towards the best engine, in typical margins.


def general_model(settings: Settings) -> Package:
    manifest = general.manifest_for(settings.engines, settings.source_lang, settings.target_lang)
    graphs = locate(general.FOLDER, manifest.files)
    return Package(manifest, graphs | general.language_files(settings.target_lang))


def fit_fallback(data: TrainingSet, rows: Bools, trained: Package, best: int) -> Package:
    """The general model, leaning to the engine `best` as far as it takes not to lose to it on the
    training `rows`. If no bias will do, that engine alone. Both keep the quality of `trained`."""
    alone, bundled = trained.taking(data.settings.engines[best]), general_model(data.settings)
    model = Model(bundled.manifest, bundled.artifacts, data.resources)
    assert model.ranker
    parts = [model.features(each.batch, model.columns(each.batch)) for each in data.batches]
    spec = model.ranker.spec
    values = np.concatenate(parts).take(model.for_ranker, axis=2)[rows]
    target, usable = data.target[rows], data.usable[rows]
    favour = np.eye(len(spec.engine_bias))[best]

    for bias in _BIASES:
        scores = model.ranker.scores(values) + bias * favour
        if paired_test(target, choose(scores, usable), choose(favour, usable)).value >= 0:
            families = {*alone.manifest.families, *bundled.manifest.families}
            manifest = replace(
                alone.manifest,
                families=[name for name in FAMILIES if name in families],
                network=bundled.manifest.network,
                ranker=replace(spec, engine_bias=(bias * favour).tolist()),
            )
            calibrator = fit_calibrator(scores, values, spec.features, usable, target)
            return Package(
                manifest, {**alone.artifacts, **bundled.artifacts, CALIBRATOR: calibrator}
            )
    return alone
