"""Why a candidate won: how much of its margin would go if a feature did not tell the two apart."""

from collections.abc import Iterator, Mapping

import numpy as np

from selector.arrays import Bools, Floats
from selector.features.family import Columns
from selector.model import ngrams
from selector.model.model import Model
from selector.model.sentences import EXPECTED_UTILITY
from selector.qe.following import LEADS
from selector.text.batch import Batch, tokenize
from selector.text.row import Row

_MOST = 5
_LEAST = 0.005  # In typical margins.


def explain(model: Model, row: Row, usable: Bools) -> tuple[tuple[str, float], ...]:
    """The features that weighed most, largest first."""
    weights = (_weigh_leads(model, row, usable) or weigh_features(model, row, usable)).items()
    largest = sorted(weights, key=lambda each: -abs(each[1]))[:_MOST]
    return tuple((name, round(weight, 3)) for name, weight in largest if abs(weight) >= _LEAST)


def _weigh_leads(model: Model, row: Row, usable: Bools) -> dict[str, float]:
    """What the winner's lead is made of, if the model follows the signal `qe` in this row."""
    if not (model.manifest.qe and row.signals):
        return {}
    found = model.predict(tokenize([row], model.tokenizers), usable[None], usable[:1]).followed
    if not (found and found.rows[0]):
        return {}
    winner, runner_up = np.argsort(-found.score[0], kind="stable")[:2]
    return dict(zip(LEADS, found.parts[0, winner, runner_up].tolist(), strict=True))


def weigh_features(model: Model, row: Row, usable: Bools) -> dict[str, float]:
    """Each feature's part in the margin of the best `usable` candidate over the runner-up."""
    assert model.ranker
    names, batch = model.ranker.spec.features, tokenize([row], model.tokenizers)
    by_family = model.columns(batch)
    values = model.features(batch, by_family).take(model.for_ranker, axis=2)  # [1, engines, names]
    score = np.where(usable, model.ranker.scores(values)[0], -np.inf)
    winner, runner_up = np.argsort(-score, kind="stable")[:2]

    levelled = {name: values[0].copy() for name in names}
    for at, name in enumerate(names):
        levelled[name][winner, at] = values[0, runner_up, at]
    for family, utility in _utility_without_each_family(model, batch, by_family):
        levelled[f"{EXPECTED_UTILITY}.{family}"] = variant = values[0].copy()
        variant[:, names.index(EXPECTED_UTILITY)] = utility
    scores = model.ranker.scores(np.array(list(levelled.values())))
    lost = (score[winner] - score[runner_up]) - (scores[:, winner] - scores[:, runner_up])
    return dict(zip(levelled, lost.tolist(), strict=True))


def _utility_without_each_family(
    model: Model, batch: Batch, by_family: Mapping[str, Columns]
) -> Iterator[tuple[str, Floats]]:
    """The expected utility outweighs the other features, so it is broken down by family too."""
    network, contested = model.network, ngrams.find_contested(batch)
    if not (network and len(contested.word)):
        return
    inputs = np.concatenate([*network.inputs(Columns.merge(by_family.values()), contested)])
    same_order = [contested.order == order for order in np.unique(contested.order)]
    for family, columns in by_family.items():
        if (own := np.isin(network.spec.inputs, ngrams.column_names(columns))).any():
            levelled = inputs.copy()
            for rows in same_order:
                levelled[np.ix_(rows, own)] = inputs[np.ix_(rows, own)].mean(axis=0)
            yield family, network.utility(batch, contested, [levelled])[0]
