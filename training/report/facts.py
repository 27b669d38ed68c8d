"""What the report says, as plain data."""

from dataclasses import dataclass, field, replace

from training.evaluation.scores import Estimate, Line, Scores, difference, score_choices
from training.fit.confidence import unbeaten
from training.fit.model import Fitted
from training.fit.sample import metric_of
from training.report.calibration import Bin, calibration_bins
from training.report.cases import Case, best_and_worst
from training.report.importance import Feature, weigh_features
from training.targets.labels import selected


@dataclass(frozen=True)
class MoreData:
    """Gains on the same held-out rows, after half the training and after all of it."""

    rows: int
    half: Estimate
    all: Estimate
    doubling: Estimate  # From the one to the other.


@dataclass(frozen=True)
class Facts:
    verdict: str
    notes: list[str]
    accepted: bool
    engines: list[str]
    languages: list[str]
    preset: str
    labels: str
    metric: str
    lower_is_better: bool
    signature: str
    rows: int
    fixed_engine: str | None  # The one that the model always takes, if choosing did not pay.
    features: list[Feature]
    # The rest is empty if the rows were biased, since it would mislead.
    best_engine: str | None = None
    scores: list[Line] = field(default_factory=list)  # The engines, the selector, best possible.
    annealing: list[float] = field(default_factory=list)
    more_data: MoreData | None = None
    calibration: list[Bin] = field(default_factory=list)
    best_choices: list[Case] = field(default_factory=list)
    worst_choices: list[Case] = field(default_factory=list)


def gather_facts(
    fitted: Fitted,
    scores: Scores | None,
    curve: list[float],
    sentences: list[str],
    notes: list[str],
    accepted: bool,
) -> Facts:
    """`curve` is the annealer's merit by sweep, and the first of `sentences` is the verdict."""
    settings, metric = fitted.problem.settings, metric_of(fitted.problem.settings)
    facts = Facts(
        verdict=sentences[0],
        notes=[*sentences[1:], *notes],
        accepted=accepted,
        engines=list(settings.engines),
        languages=[settings.source_lang, settings.target_lang],
        preset=settings.preset,
        labels=settings.labels,
        metric=metric.name,
        lower_is_better=metric.sign < 0,
        signature=metric.signature,
        rows=len(fitted.choices),
        fixed_engine=None if fitted.fixed is None else settings.engines[fitted.fixed],
        features=weigh_features(fitted) if fitted.fixed is None else [],
    )
    if scores is None:
        return facts
    best, worst = best_and_worst(fitted)
    return replace(
        facts,
        best_engine=scores.best_engine,
        scores=[*scores.engines, *scores.choices],
        annealing=[metric.sign * merit for merit in curve],
        more_data=_more_data(fitted),
        calibration=_calibration(fitted),
        best_choices=best,
        worst_choices=worst,
    )


def _more_data(fitted: Fitted) -> MoreData | None:
    if not fitted.with_less:
        return None
    (rows, with_less), problem = fitted.with_less, fitted.problem
    counts, metric = problem.sample.weighted_counts[rows], metric_of(problem.settings)
    choices = {"half": with_less, "all": fitted.choices[rows]}
    half, whole = score_choices(counts, problem.settings.engines, choices, metric).choices
    doubling = difference(counts, choices["all"], with_less, metric)
    return MoreData(len(rows), half.gain, whole.gain, doubling)


def _calibration(fitted: Fitted) -> list[Bin]:
    """Of the rows that no rule decided."""
    sample = fitted.problem.sample
    right = selected(unbeaten(fitted.problem.folds[-1].gains), fitted.choices)
    rows = sample.is_open
    return calibration_bins(fitted.confidence[rows], right[rows], sample.weight[rows])
