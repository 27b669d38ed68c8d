"""Fits a model to training rows. It knows nothing of how the model is then measured."""

from dataclasses import dataclass, replace

import numpy as np

from selector.arrays import Floats
from selector.features import FAMILIES
from selector.features.family import Artifacts
from selector.model.manifest import Manifest
from selector.model.model import CALIBRATOR, NETWORK, SVM
from training.features.extract import extract
from training.features.training_set import TrainingSet
from training.fit import graphs
from training.fit.confidence import fit_calibrator
from training.fit.engine_bias import ALWAYS
from training.fit.ngrams import fit_ngram_confidence
from training.fit.quality import fit_quality
from training.fit.ranker import fit_papers_ranker, fit_tuned_ranker
from training.fit.signals import describe_signals


@dataclass(frozen=True)
class Package:
    """A model as the runtime takes it, before it has a folder."""

    manifest: Manifest
    artifacts: Artifacts

    def taking(self, engine: str) -> "Package":
        """A model that always takes `engine`, and still estimates the quality."""
        ranking = sorted(self.manifest.ranking, key=lambda each: each != engine)
        manifest = replace(self.manifest, ranking=ranking, network=None, ranker=None)
        kept = {k: v for k, v in self.artifacts.items() if k not in (NETWORK, SVM, CALIBRATOR)}
        return Package(manifest, kept)


def fit(data: TrainingSet, rates: Floats | None = None) -> Package:
    """`rates` [engines] are the selection rates to keep if the rows cannot compare the engines."""
    package = _fit_graphs(data, rates)  # Its features are gone before the tables are built.
    tables = data.families.artifacts_of(package.manifest.families, data.corpus)
    return replace(package, artifacts={**tables, **package.artifacts})


def _fit_graphs(data: TrainingSet, rates: Floats | None) -> Package:
    settings, signals, fitted = data.settings, describe_signals(data), dict[str, bytes]()
    features = extract(data, signals)
    network = fit_ngram_confidence(data, features) if features.has_ngrams else None
    if network:
        features.sentences[..., 0] = network.utility
        fitted[NETWORK] = graphs.export_network(network.weights, features.inputs)

    ranker = (fit_tuned_ranker if settings.tuned else fit_papers_ranker)(data, features, rates)
    names, engine_bias = ranker.spec.features, np.array(ranker.spec.engine_bias)
    values = features.values(names)
    fitted[SVM] = graphs.export_svm(ranker.svm, values)
    fitted[CALIBRATOR] = fit_calibrator(ranker.scores, values, names, data.usable, ranker.target)
    quality, quality_graphs = fit_quality(data, features, ranker.families)

    families = [name for name in ranker.families if name in FAMILIES]
    compared = data.target[data.comparable] if data.comparable.any() else data.target
    manifest = Manifest(
        engines=list(settings.engines),
        source_lang=settings.source_lang,
        target_lang=settings.target_lang,
        ranking=[settings.engines[engine] for engine in compared.ranking],
        win_rates=_win_rates(data),
        families=families,
        signals=signals,
        network=network.spec if network else None,
        ranker=ranker.spec,
        quality=quality,
    )
    package = Package(manifest, fitted | quality_graphs)
    always = engine_bias.max() >= ALWAYS / 2
    return package.taking(settings.engines[engine_bias.argmax()]) if always else package


def _win_rates(data: TrainingSet) -> list[float]:
    weight = data.target.weight * data.is_open + 1e-12
    return np.average(data.target.unbeaten, axis=0, weights=weight).tolist()
