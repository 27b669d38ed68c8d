"""One pass of a model: features, n-gram evidence, SVM, confidence."""

from dataclasses import dataclass

import numpy as np

from selector import features
from selector.arrays import Bools, Floats
from selector.features.columns import Assets, Columns
from selector.model import evidence, ranking
from selector.model.manifest import StageSpec
from selector.text.batch import Batch

_EXPLAINED = 5  # Features per explanation.


@dataclass(frozen=True)
class Judgement:
    lead: Floats  # [rows, engines]: over the best rival; minus infinity if not usable.
    confidence: Floats  # [rows, engines]
    values: Floats  # [rows, engines, features]


class Stage:
    def __init__(self, number: int, spec: StageSpec, assets: Assets) -> None:
        self.spec, self._assets = spec, assets
        self._network = assets[f"evidence-{number}"] if spec.evidence_features else None
        self._svm, self._calibrator = assets[f"svm-{number}"], assets[f"confidence-{number}"]
        self._worth, self._offsets = np.array(spec.worth), np.array(spec.offsets)

    def columns(self, batch: Batch) -> Columns:
        columns = features.compute(batch, self.spec.families, self._assets)
        if self._network:
            disputes = evidence.find_disputes(batch)
            chances = [self._network(x=x)[0] for x in evidence.inputs(columns, disputes)]
            matches = disputes.expected_matches(
                np.concatenate([[], *chances]), *batch.lengths.shape
            )
            gain = evidence.expected_gain(matches, batch.lengths, self._worth)
            columns.candidate[ranking.EXPECTED_GAIN] = gain
        return columns

    def judge(self, batch: Batch, usable: Bools) -> Judgement:
        values = ranking.features(self.columns(batch))
        lead = ranking.leads(self._score(values), usable)
        x = ranking.confidence_inputs(lead, values, self.spec.features).reshape(lead.size, -1)
        return Judgement(lead, self._calibrator(x=x)[0].reshape(lead.shape), values)

    def explain(self, values: Floats, own: int, rival: int) -> tuple[tuple[str, float], ...]:
        """How much of `own`'s lead would go if a feature were as `rival` has it, largest first."""
        count = values.shape[1]
        levelled = np.repeat(values[None], count + 1, axis=0)  # [1 + features, engines, features]
        levelled[np.arange(count) + 1, own, np.arange(count)] = values[rival]
        score = self._score(levelled)
        lead = score[:, own] - score[:, rival]
        weights = (lead[0] - lead[1:]).round(3)
        largest = np.argsort(-np.abs(weights), kind="stable")[:_EXPLAINED]
        return tuple((self.spec.features[i], float(weights[i])) for i in largest if weights[i])

    def _score(self, values: Floats) -> Floats:
        margin = ranking.scores(values, lambda x: self._svm(x=x)[0])
        penalty = ranking.penalties(values, self.spec.features)
        return margin / self.spec.scale + self._offsets - penalty
