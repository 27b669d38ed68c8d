"""One pass of a model: features, n-gram evidence, SVM, confidence."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from selector.arrays import Bools, Floats
from selector.features import FAMILIES
from selector.features.columns import Assets, Columns
from selector.model import ngrams, ranking
from selector.model.manifest import StageSpec
from selector.text.batch import Batch


class Judgement(NamedTuple):
    lead: Floats  # [rows, engines]: over the best rival; minus infinity if not usable.
    confidence: Floats  # [rows, engines]


class Stage:
    def __init__(self, number: int, spec: StageSpec, assets: Assets) -> None:
        self.spec, self._assets = spec, assets
        self._svm, self._calibrator = assets[f"svm-{number}"], assets[f"confidence-{number}"]
        self._network = assets[f"evidence-{number}"] if spec.evidence_features else None
        self._worth, self._offsets = np.array(spec.worth), np.array(spec.offsets)

    def judge(self, batch: Batch, usable: Bools) -> Judgement:
        values = ranking.features(self.columns(batch))
        lead = ranking.leads(self.score(values), usable)
        x = ranking.confidence_inputs(lead, values, self.spec.features).reshape(lead.size, -1)
        return Judgement(lead, self._calibrator(x=x)[0].reshape(lead.shape))

    def by_family(self, batch: Batch) -> dict[str, Columns]:
        return {family: FAMILIES[family](batch, self._assets) for family in self.spec.families}

    def columns(self, batch: Batch) -> Columns:
        return self.combine(batch, self.by_family(batch))

    def combine(self, batch: Batch, by_family: dict[str, Columns]) -> Columns:
        """The families' columns together, with the expected gain that they give."""
        columns = Columns.merge([*by_family.values()])
        if self._network:
            disputes = ngrams.find_disputes(batch)
            gain = self.expected_gain(batch, disputes, ngrams.inputs(columns, disputes))
            columns.candidate[ranking.EXPECTED_GAIN] = gain
        return columns

    def expected_gain(
        self, batch: Batch, disputes: ngrams.Disputes, inputs: Iterable[Floats]
    ) -> Floats:
        """[rows, engines]"""
        assert self._network
        chances = np.concatenate([[], *(self._network(x=x)[0] for x in inputs)])
        matches = disputes.expected_matches(chances, *batch.lengths.shape)
        return ngrams.expected_gain(matches, batch.lengths, self._worth)

    def score(self, values: Floats) -> Floats:
        """From [rows, engines, features] to [rows, engines], in typical leads."""
        margin = ranking.scores(values, lambda x: self._svm(x=x)[0])
        penalty = ranking.penalties(values, self.spec.features)
        return margin / self.spec.scale + self._offsets - penalty
