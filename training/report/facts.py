"""What the report says, as plain data."""

from typing import Any

import numpy as np

from selector.model import ranking
from training.fit.confidence import unbeaten
from training.fit.model import Fitted
from training.fit.sample import metric_of
from training.labels import selected
from training.scores import Line, Scores, difference, score_choices

Facts = dict[str, Any]

_BINS, _FEATURES, _EXAMPLES = 8, 12, 5
_WEIGHED_ROWS = 300


def gather_facts(
    fitted: Fitted,
    scores: Scores | None,
    curve: list[float],
    sentences: list[str],
    notes: list[str],
    published: bool,
) -> Facts:
    """Without `scores` the rows were biased, and all that would rest on them is left empty."""
    settings, metric = fitted.problem.settings, metric_of(fitted.problem.settings)
    return {
        "verdict": sentences[0],
        "notes": [*sentences[1:], *notes],
        "published": published,
        "engines": settings.engines,
        "languages": [settings.source_lang, settings.target_lang],
        "preset": settings.preset,
        "metric": metric.name,
        "signature": metric.signature,
        "rows": len(fitted.choices),
        "best_engine": scores.best_engine if scores else None,
        "scores": [_line(line) for line in (*scores.engines, *scores.choices)] if scores else [],
        "annealing": [metric.sign * merit for merit in curve],
        "more_data": _more_data(fitted),
        "calibration": _calibration(fitted) if scores else [],
        "features": _features(fitted) if fitted.fixed is None else [],
        **_extremes(fitted, scores is not None),
    }


def _line(line: Line) -> Facts:
    return {"name": line.name, "score": line.score._asdict(), "gain": line.gain._asdict()}


def _more_data(fitted: Fitted) -> Facts | None:
    """The gain on the same held-out rows after half the training and after all of it."""
    if not fitted.with_less:
        return None
    (rows, with_less), problem = fitted.with_less, fitted.problem
    counts, metric = problem.sample.weighted_counts[rows], metric_of(problem.settings)
    choices = {"half": with_less, "all": fitted.choices[rows]}
    scores = score_choices(counts, problem.settings.engines, choices, metric)
    return {
        "rows": len(rows),
        **{name: scores[name].gain._asdict() for name in choices},
        "doubling": difference(counts, choices["all"], with_less, metric)._asdict(),
    }


def _calibration(fitted: Fitted) -> list[Facts]:
    """Held-out choices in bins of rising confidence, and how often no other was better."""
    sample = fitted.problem.sample
    right = selected(unbeaten(fitted.problem.folds[-1].gains), fitted.choices)
    (rows,) = (sample.usable.sum(axis=1) > 1).nonzero()
    return [
        {
            "rows": len(own),
            "confidence": np.average(fitted.confidence[own], weights=sample.weight[own]),
            "right": np.average(right[own], weights=sample.weight[own]),
        }
        for own in np.array_split(rows[np.argsort(fitted.confidence[rows])], min(_BINS, len(rows)))
    ]


def _features(fitted: Fitted) -> list[Facts]:
    """How far each of the SVM's features, and each family in the evidence, moves the scores."""
    stage, features = fitted.stages[-1], fitted.problem.features
    svm, option = stage.ranker.svm, stage.ranker.option
    x = ranking.differences(option.values)
    x = x[:: -(-len(x) // _WEIGHED_ROWS)]
    whole = svm.decision_function(x)
    weights = {
        name: np.abs(whole - svm.decision_function(x * (np.arange(x.shape[1]) != at))).mean()
        for at, name in enumerate(option.names)
    }
    if stage.network:
        # The expected gain outweighs the rest, so it is shared out among the families behind it.
        names = stage.spec.evidence_features
        inputs = features.inputs_of(stage.spec.families)
        inputs = inputs[:: -(-len(inputs) // (20 * _WEIGHED_ROWS))]
        moved = {}
        for family in stage.spec.families:
            own = np.isin(names, features.input_names([family]))
            own &= ~np.isin(names, features.input_names([]))
            levelled = np.where(own, inputs.mean(axis=0), inputs)
            moved[f"n-gram evidence: {family}"] = np.abs(
                stage.network(levelled) - stage.network(inputs)
            ).mean()
        gain = weights.pop(ranking.EXPECTED_GAIN) / max(sum(moved.values()), 1e-12)
        weights |= {name: gain * amount for name, amount in moved.items()}
    total = max(sum(weights.values()), 1e-12)
    largest = sorted(weights, key=weights.__getitem__, reverse=True)[:_FEATURES]
    return [{"name": name, "share": float(weights[name] / total)} for name in largest]


def _extremes(fitted: Fitted, measured: bool) -> Facts:
    """The held-out choices that gained and lost most against the best of their rivals."""
    problem, engines = fitted.problem, fitted.problem.settings.engines
    gains = problem.folds[-1].gains
    rival = np.where(np.eye(len(engines), dtype=bool)[fitted.choices], -np.inf, gains).argmax(
        axis=1
    )
    margin = (selected(gains, fitted.choices) - selected(gains, rival)) * measured

    def example(row: int) -> Facts:
        each, own, other = problem.sample.examples[row], fitted.choices[row], rival[row]
        return {
            "source": each.row.source,
            "reference": each.reference,
            "chosen": {"engine": engines[own], "text": each.row.candidates[own]},
            "rival": {"engine": engines[other], "text": each.row.candidates[other]},
            "confidence": float(fitted.confidence[row]),
            "margin": float(margin[row]),  # In points of the corpus score.
        }

    order = np.argsort(margin)
    return {
        "best_choices": [example(row) for row in order[::-1][:_EXAMPLES] if margin[row] > 0],
        "worst_choices": [example(row) for row in order[:_EXAMPLES] if margin[row] < 0],
    }
