"""A loaded model: it scores the candidates of each row."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from selector.arrays import Bools, Floats, Ints
from selector.features import FAMILIES, load_resources
from selector.features.family import Artifacts, Columns
from selector.graph import Graph
from selector.model import ngrams, quality, ranking, sentences, signals
from selector.model.general import PREFERENCE
from selector.model.manifest import Manifest
from selector.qe import following
from selector.text.batch import Batch, tokenize
from selector.text.row import Row
from selector.text.tokens import Tokenizer

# The graphs that are fitted to the families' features.
GRAPHS = NETWORK, SVM, CALIBRATOR, QUALITY, PLAIN_QUALITY = (
    "network.onnx",
    "svm.onnx",
    "confidence.onnx",
    "quality.onnx",
    "plain-quality.onnx",
)


class Prediction(NamedTuple):
    engine: Ints  # [rows]: the best usable candidate.
    confidence: Floats  # [rows, engines]
    quality: Floats | None  # [rows, engines], and NaN where it cannot be told.
    score: Floats | None = None  # [rows, engines]: the ranker's, with the engines' biases.
    followed: following.Followed | None = None


class Model:
    def __init__(
        self, manifest: Manifest, artifacts: Artifacts, loaded: Mapping[str, Any] | None = None
    ) -> None:
        """`loaded` has the resources of any families that need not be loaded again."""
        self.manifest, loaded = manifest, loaded or {}
        fresh = load_resources(set(manifest.families) - loaded.keys(), artifacts)
        self.resources = {name: {**loaded, **fresh}[name] for name in manifest.families}
        self.tokenizers = Tokenizer(manifest.source_lang), Tokenizer(manifest.target_lang)
        self._graphs = {
            name: Graph(each, small=True).apply
            for name in GRAPHS
            if isinstance(each := artifacts.get(name), Path | bytes)
        }
        self.network = manifest.network and ngrams.Network(manifest.network, self._graphs[NETWORK])
        self.ranker = (
            ranking.Ranker(manifest.ranker, self._graphs[SVM]) if manifest.ranker else None
        )
        self._places = np.array([manifest.ranking.index(engine) for engine in manifest.engines])
        if manifest.families:
            self._find_features()

    def predict(self, batch: Batch, usable: Bools, sound: Bools) -> Prediction:
        """`usable` [rows, engines] is what the checks left: at least one candidate of each row.
        `sound` [rows] is where they found no fault at all."""
        own = self._predict(batch, usable, sound)
        if self.manifest.qe and any(row.signals for row in batch.rows):
            return self._follow_qe(own, batch.rows, usable)
        return own

    def _predict(self, batch: Batch, usable: Bools, sound: Bools) -> Prediction:
        if self.manifest.families:
            values = self.features(batch, self.columns(batch))
        expected = self._quality(values, sound) if self.manifest.quality else None
        if not self.ranker:
            confidence = np.broadcast_to(self.manifest.win_rates, usable.shape)
            return Prediction(ranking.choose(-self._places, usable), confidence, expected)
        values = values.take(self.for_ranker, axis=2)
        margin = ranking.margins(score := self.ranker.scores(values), usable)
        x = ranking.confidence_inputs(margin, values, self.ranker.spec.features)
        confidence = self._graphs[CALIBRATOR](x.reshape(usable.size, -1)).reshape(usable.shape)
        return Prediction(margin.argmax(axis=1), confidence, expected, score)

    def _follow_qe(self, own: Prediction, rows: Sequence[Row], usable: Bools) -> Prediction:
        manifest, qe = self.manifest, following.read(rows, usable.shape[1])
        assert manifest.qe
        if not manifest.signals:  # Otherwise training has fitted `quality` to the user's scale.
            expected = following.quality(manifest.qe, qe, [row.source for row in rows])
            own = own._replace(quality=expected)
        if not manifest.ranker or own.score is None:
            return own
        bias = np.array(manifest.ranker.engine_bias)
        found = following.follow(manifest.qe, qe, own.score - bias, bias / PREFERENCE, usable)
        return own._replace(
            engine=np.where(found.rows, found.score.argmax(axis=1), own.engine),
            confidence=np.where(found.rows[:, None], found.confidence, own.confidence),
            followed=found,
        )

    def columns(self, batch: Batch) -> dict[str, Columns]:
        """What each family says about the batch, and then the signals."""
        found = {name: FAMILIES[name].columns(batch, own) for name, own in self.resources.items()}
        if specs := self.manifest.signals:
            found["signals"] = signals.columns(batch.rows, self.manifest.engines, specs)
        return found

    def features(self, batch: Batch, by_family: Mapping[str, Columns]) -> Floats:
        """[rows, engines, `sentences.names`], with the utility that the n-gram network expects."""
        columns = Columns.merge(by_family.values())
        values = sentences.features(batch, columns)
        if self.network:
            contested = ngrams.find_contested(batch)
            inputs = self.network.inputs(columns, contested)
            values[..., 0] = self.network.utility(batch, contested, inputs)
        return values

    def _find_features(self) -> None:
        """Run one row, to find the features by name, and so that a misfit fails now and not in use.

        Raises ValueError if the model wants a feature that this version does not compute.
        """
        manifest, engines = self.manifest, len(self.manifest.engines)
        probe = Row("a", tuple(map(str, range(engines))), (None,) * engines)
        batch = tokenize([probe], self.tokenizers)
        columns = Columns.merge(self.columns(batch).values())
        self.names = names = sentences.names(columns, manifest.engines)
        wanted = manifest.ranker.features if manifest.ranker else []
        self.for_ranker = np.array([names.index(name) for name in wanted], int)
        if spec := manifest.quality:
            plain = self._graphs[PLAIN_QUALITY] if spec.usual else None
            self._quality = quality.Estimator(spec, names, self._graphs[QUALITY], plain)
        network = self.network
        if network and network.spec.inputs != ngrams.input_names(columns.only(network.columns)):
            raise ValueError("its features are not those that this version computes")
        usable = np.ones((1, engines), bool)
        if not np.isfinite(self.predict(batch, usable, ~usable[:, 0]).confidence).all():
            raise ValueError("it gives scores that are not numbers")
