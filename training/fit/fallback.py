"""The general model as a user's own, for when their rows prove nothing better."""

from dataclasses import replace

import numpy as np

from selector.arrays import Bools, Floats
from selector.features import FAMILIES
from selector.model import general
from selector.model.folder import locate
from selector.model.model import CALIBRATOR, Model
from selector.model.ranking import choose
from selector.qe import NAME as QE
from selector.qe import following
from training.features.training_set import TrainingSet
from training.fit.confidence import fit_calibrator
from training.fit.model import Package
from training.settings import Settings
from training.targets.significance import paired_test

_BIASES = (0.25, 0.5, 1.0, general.PREFERENCE)  # Towards the best engine, in typical margins.
_BIASES_WITH_QE = general.PREFERENCE * np.array([0, 0.5, 1, 2])


def general_model(settings: Settings) -> Package:
    manifest = general.manifest_for(settings.engines, settings.source_lang, settings.target_lang)
    graphs = locate(general.FOLDER, manifest.files)
    return Package(manifest, graphs | general.language_files(settings.target_lang))


def can_follow_qe(data: TrainingSet, trained: Package) -> bool:
    """Whether people's scores come with the signal that the general model was fitted to follow."""
    if data.judge.by_overlap or not data.settings.tuned:
        return False
    has_qe = any(each.name == QE for each in trained.manifest.signals)
    return has_qe and not np.isnan(_qe(data)).all()  # It may be on another scale.


def _qe(data: TrainingSet) -> Floats:
    return following.read([each.row for each in data.examples], len(data.settings.engines))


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
    own = model.ranker.scores(values)
    qe_spec = bundled.manifest.qe if can_follow_qe(data, trained) else None

    for bias in _BIASES_WITH_QE if qe_spec else _BIASES:
        scores = deciding = own + bias * favour
        if qe_spec:
            preference = bias / general.PREFERENCE * favour
            found = following.follow(qe_spec, _qe(data)[rows], own, preference, usable)
            deciding = np.where(found.rows[:, None], found.score, scores)
        if paired_test(target, choose(deciding, usable), choose(favour, usable)).value >= 0:
            families = {*alone.manifest.families, *bundled.manifest.families}
            manifest = replace(
                alone.manifest,
                families=[name for name in FAMILIES if name in families],
                network=bundled.manifest.network,
                ranker=replace(spec, engine_bias=(bias * favour).tolist()),
                qe=qe_spec,
            )
            calibrator = fit_calibrator(scores, values, spec.features, usable, target)
            return Package(
                manifest, {**alone.artifacts, **bundled.artifacts, CALIBRATOR: calibrator}
            )
    return alone
