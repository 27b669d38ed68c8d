"""Whether a new model may replace the one in use."""

from dataclasses import dataclass

from training.commands.evaluate import choices_of
from training.corpus.example import Corpus
from training.deploy.deployed import Incumbent
from training.deploy.seen import forgotten, was_trained_on
from training.evaluation.scores import SELECTOR, Scores, difference
from training.fit.model import Fitted
from training.fit.sample import metric_of

_FEWEST_FRESH = 100  # Rows.


@dataclass(frozen=True)
class Comparison:
    worse: bool
    sentence: str


def judge(
    fitted: Fitted, scores: Scores | None, corpus: Corpus, old: Incumbent | None, force: bool
) -> tuple[bool, list[str]]:
    """Whether to publish, and what to say about it."""
    if old is None:
        return True, []
    comparison = _compare(fitted, scores, old)
    accepted, remarks = force or not comparison.worse, [comparison.sentence]
    if not accepted:
        remarks.append("That is worse, so the model in place stays; --force would replace it.")
    if lost := forgotten(old.selector, old.folder, corpus):
        remarks.append(
            f"The earlier model learned from {lost:,} sources that are missing now: "
            "--data and --memory take the whole history, not only what is new."
        )
    return accepted, remarks


def _compare(fitted: Fitted, scores: Scores | None, old: Incumbent) -> Comparison:
    """Compare on rows that neither was trained on; with too few, by cross-validation.

    The new model is stood in for by those of its cross-validation, which never saw the rows that
    they chose for. They had less data, so the comparison errs towards the model in place.
    """
    if scores is None:
        return Comparison(False, "The balance between the engines is that of the model in place.")
    sample, metric = fitted.problem.sample, metric_of(fitted.problem.settings)
    fresh = ~was_trained_on(old.selector, old.folder, sample.examples.tolist())
    # Gains on different data say nothing about each other, so mostly new rows are never too few.
    if fresh.sum() >= _FEWEST_FRESH or fresh.mean() > 0.5:
        old_choices = choices_of(old.selector, sample.examples[fresh].tolist())
        gain = difference(sample.weighted_counts[fresh], fitted.choices[fresh], old_choices, metric)
        return Comparison(
            round(gain.value, 2) < 0,
            f"On {fresh.sum():,} rows that neither was trained on, it gains {gain.value:+.2f} "
            f"{metric.name} over the model in place ({gain.low:+.2f} to {gain.high:+.2f}).",
        )

    before, now = old.manifest.measured, scores[SELECTOR].gain
    if not before or before["metric"] != metric.name:
        return Comparison(False, f"The model in place has no measured {metric.name} gain to beat.")
    # A few new rows move every block's edges, and the figure with them: allow a standard error.
    # The smaller one, or cutting the data down would excuse any loss.
    noise = min(now.high - now.low, before["high"] - before["low"]) / 4
    return Comparison(
        now.value + noise < before["gain"] - 1e-4,
        f"With only {fresh.sum()} new rows, cross-validation decides: {now.value:+.2f} "
        f"{metric.name}, against {before['gain']:+.2f} for the model in place.",
    )
