"""Chooses settings on a fold's training part alone, so that tuning cannot inflate the gain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.pipeline import Pipeline

from selector.arrays import Bools, Floats
from selector.features.columns import Columns
from selector.model import ranking
from training.fit.folds import Fold
from training.fit.judge import Judge
from training.fit.sample import Sample, metric_of
from training.fit.svm import fit_linear, fit_plain
from training.settings import Settings

_FAR_AHEAD = 4.0  # Standard errors by which an engine must lead to be given a head start.
_HEAD_STARTS = (0.0, 0.25, 0.5, 1.0, 1.5, 2.0)  # In typical leads.


@dataclass(frozen=True)
class Option:
    """A set of features, and how freely the SVM may use those beside the expected gain."""

    families: tuple[str, ...]
    names: list[str]
    values: Floats  # [rows, engines, names]
    freedom: float

    @classmethod
    def of(
        cls, families: Sequence[str], columns: Columns, engines: Sequence[str], freedom: float
    ) -> "Option":
        names = ranking.feature_names(columns, engines)
        return cls(tuple(families), names, ranking.features(columns), freedom)


@dataclass(frozen=True)
class Ranker:
    option: Option
    svm: Pipeline
    scale: float
    offsets: Floats  # [engines]
    fixed: int | None = None  # The engine to take always, where choosing does not pay.

    def scores(self, rows: Bools) -> Floats:
        """[rows, engines], as `selector.model.stage` computes them."""
        values = self.option.values[rows]
        margin = ranking.scores(values, self.svm.decision_function)
        return margin / self.scale + self.offsets - ranking.penalties(values, self.option.names)


def fit_ranker(
    option: Option, sample: Sample, fold: Fold, rows: Bools, weight: Floats, settings: Settings
) -> Ranker:
    data = option.values[rows], fold.best[rows], sample.usable[rows]
    if settings.plain:
        svm = fit_plain(*data, sample.weight[rows], settings.seed)
        scale = 1.0  # The SVM's own margin.
    else:
        freedom = [1 if name == ranking.EXPECTED_GAIN else option.freedom for name in option.names]
        svm = fit_linear(*data, fold.gains[rows], weight[rows], np.array(freedom))
        best_two = np.sort(ranking.scores(data[0], svm.decision_function))[:, -2:]
        scale = max(float(np.diff(best_two).mean()), 1e-9)
    return Ranker(option, svm, scale, np.zeros(len(settings.engines)))


def tune(
    options: Sequence[Option], sample: Sample, fold: Fold, weight: Floats, settings: Settings
) -> Ranker:
    """Take the first of `options` unless a later one is clearly better, and guard the result."""
    known = fold.known
    parts = [known & (sample.block == block) for block in np.unique(sample.block[known])]
    judge = Judge(sample, fold.gains, weight * known, metric_of(settings))

    def held_out(option: Option) -> Floats:
        score = np.zeros(sample.usable.shape)
        for part in parts:
            ranker = fit_ranker(option, sample, fold, known & ~part, weight, settings)
            score[part] = ranker.scores(part)
        return score

    option, score = options[0], held_out(options[0])
    for rival in options[1:]:
        if judge.compare(rival_score := held_out(rival), score).is_clear():
            option, score = rival, rival_score
    ranker = fit_ranker(option, sample, fold, known, weight, settings)
    return _guard(ranker, score, judge, parts)


def _guard(ranker: Ranker, score: Floats, judge: Judge, parts: list[Bools]) -> Ranker:
    """Keep `ranker`, whose held-out scores are `score`, from doing worse than the best engine."""
    merits = judge.engine_merits()
    runner_up, leader = np.argsort(merits)[-2:].tolist()
    favour = np.eye(len(merits))

    if judge.compare(favour[leader], favour[runner_up]).is_clear(_FAR_AHEAD):
        # It is left only on good evidence: by the head start that assures most.
        gains = [judge.compare(score + favour[leader] * by, merits) for by in _HEAD_STARTS]
        assured = [gain.value - gain.error for gain in gains]
        ranker = replace(ranker, offsets=favour[leader] * _HEAD_STARTS[np.argmax(assured)])
        pays = max(assured) > 0
    else:
        # Choosing must beat the engine that would have seemed best without each block.
        seeming = np.zeros(score.shape)
        for part in parts:
            seeming[part] = judge.engine_merits(~part)
        pays = judge.compare(score, seeming).value > 0
    return ranker if pays else replace(ranker, fixed=leader)
