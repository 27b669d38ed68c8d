"""Why a candidate won: how much of its lead would go if a feature did not tell the two apart."""

from collections.abc import Iterator

import numpy as np

from selector.arrays import Floats
from selector.features.columns import Columns
from selector.model import ngrams, ranking
from selector.model.stage import Stage
from selector.text.batch import Batch

Explanation = tuple[tuple[str, float], ...]

_MOST = 5
_LEAST = 0.005  # In typical leads.


def explain(stage: Stage, batch: Batch, own: int, rival: int) -> Explanation:
    """For a batch of one row, the features that weighed most, largest first."""
    by_family = stage.by_family(batch)
    (values,) = ranking.features(stage.combine(batch, by_family))  # [engines, features]
    names, variants = zip(*_variants(stage, batch, by_family, values, own, rival), strict=True)
    score = stage.score(np.array([values, *variants]))
    lead = score[:, own] - score[:, rival]
    weights = (lead[0] - lead[1:]).round(3).tolist()
    largest = sorted(zip(names, weights, strict=True), key=lambda each: -abs(each[1]))[:_MOST]
    return tuple(each for each in largest if abs(each[1]) >= _LEAST)


def _variants(
    stage: Stage, batch: Batch, by_family: dict[str, Columns], values: Floats, own: int, rival: int
) -> Iterator[tuple[str, Floats]]:
    for at, name in enumerate(stage.spec.features):
        levelled = values.copy()
        levelled[own, at] = values[rival, at]
        yield name, levelled

    # The expected gain usually outweighs the rest, so the families behind it are levelled too.
    disputes = ngrams.find_disputes(batch)
    if not (stage.spec.evidence_features and len(disputes.word)):
        return
    inputs = np.concatenate([*ngrams.inputs(Columns.merge([*by_family.values()]), disputes)])
    same_order = [disputes.order == order for order in np.unique(disputes.order)]
    for family, columns in by_family.items():
        mine = np.isin(stage.spec.evidence_features, ngrams.column_names(columns))
        blurred = inputs.copy()
        for rows in same_order:
            blurred[np.ix_(rows, mine)] = inputs[np.ix_(rows, mine)].mean(axis=0)
        levelled = values.copy()
        (gain,) = stage.expected_gain(batch, disputes, [blurred])
        levelled[:, stage.spec.features.index(ranking.EXPECTED_GAIN)] = gain
        yield f"{ranking.EXPECTED_GAIN}.{family}", levelled
