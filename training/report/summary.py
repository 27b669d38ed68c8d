"""What a training run found, in words."""

from collections import Counter

import numpy as np

from selector.model.signals import PREFIX
from training.evaluation.guard import Evaluated
from training.evaluation.scores import GENERAL, SELECTOR, Scores
from training.features.training_set import TrainingSet

_EXPLORE = "run the selector with --log and --explore 0.05 and train with that log"
_UNBIASED_ROWS = (
    f"To measure and improve the choice, {_EXPLORE}, or add a few hundred independent references."
)


def summarise(new: Evaluated, data: TrainingSet) -> list[str]:
    """The first sentence is the verdict."""
    manifest = new.package.manifest
    always = f"always takes {manifest.ranking[0]}, unless a check finds a fault in its output"
    if new.scores is None:
        sentences = [
            "No gain is claimed: post-edits favour the output that was edited, so without "
            "exploration they teach vocabulary and phrasing but not which engine is better.",
            *[f"The model {always}."] * (new.kind == "one engine"),
            _UNBIASED_ROWS,
        ]
    elif new.kind == "one engine":
        sentences = [f"Choosing did not pay in cross-validation, so the model {always}."]
    elif new.kind == "general":
        sentences = [
            "Training did not pay in cross-validation, so this is the general model, which keeps "
            f"{manifest.ranking[0]} unless another engine is clearly ahead.",
            _gain("the general model", new.scores, GENERAL),
        ]
    else:
        used = [*manifest.families, *(PREFIX + each.name for each in manifest.signals)]
        sentences = [
            _gain("the selector", new.scores, SELECTOR),
            f"Features in use: {', '.join(used)}.",
        ]

    target = data.target
    plain = data.is_open & ~target.unbiased & (target.weight > 0) & ~data.outdated
    if new.scores and plain.any():  # Only open rows: where a check decides, none is explored.
        sentences.append(
            f"{plain.sum():,} post-edits had too little exploration behind them to compare the "
            f"engines, so they taught only vocabulary and phrasing. {_UNBIASED_ROWS}"
        )
    if data.outdated.any():
        sentences.append(
            f"An engine seems to have changed after the first {data.first_current:,} rows, so "
            "those count little and are not measured on. Rows are taken to be in order of time."
        )
    if lone := (data.is_open & ~np.isnan(data.quality).all(axis=1) & (target.weight == 0)).sum():
        sentences.append(
            f"{lone:,} rows score one output with too little exploration behind it to compare the "
            f"engines, so they taught only quality. To compare them, {_EXPLORE}."
        )
    for engine, kinds in count_faults(data).items():
        found = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
        sentences.append(f"Faults in {engine}'s {len(data.block):,} outputs: {found}.")
    return sentences


def count_faults(data: TrainingSet) -> dict[str, dict[str, int]]:
    """By engine, for those that have any, and then by check, commonest first."""
    counts = (Counter(kind for faults in own for kind in faults) for own in data.faults.T)
    named = zip(data.settings.engines, counts, strict=True)
    return {engine: dict(own.most_common()) for engine, own in named if own}


def _gain(who: str, scores: Scores, line: str) -> str:
    gain = scores[line].gain
    return (
        f"On {scores.rows:,} held-out rows {who} gains {gain.value:+.2f} {scores.metric} over "
        f"{scores.best_engine}, the best engine (95% interval {gain.low:+.2f} to {gain.high:+.2f})"
        + ("." if gain.low > 0 else ", which is not a clear gain.")
    )
