"""What a training run found, in words."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from selector.model.signals import PREFIX
from training.corpus.validation import FEWEST_ROWS
from training.deploy.gate import Decision
from training.deploy.guard import Proposal
from training.evaluation.scores import SELECTOR, Scores
from training.features.training_set import TrainingSet
from training.targets.metrics import Metric
from training.targets.significance import Estimate

_EXPLORE = "run the selector with --log and --explore 0.05 and train with that log"
_UNBIASED_ROWS = (
    f"To measure and improve the choice, {_EXPLORE}, or add a few hundred independent references."
)


def summarise(new: Proposal, data: TrainingSet, decision: Decision) -> list[str]:
    """The first sentence is the verdict."""
    model, gate = _about_model(new, data), list(_about_gate(decision, new))
    return [*model, *gate] if decision.accepted else [*gate, *model]


def _about_gate(decision: Decision, new: Proposal) -> Iterator[str]:
    if decision.objection:
        yield f"The new model was refused: {decision.objection}."
    if decision.gain and new.scores:
        over = _in_words(decision.gain, new.scores.metric, "the earlier one")
        yield f"On {decision.rows:,} rows that both held out or never saw, the new model {over}."
    elif decision.had_rival and new.scores:
        yield "Too few rows are unknown to both this and the earlier model to compare them."
    elif decision.had_rival:
        yield "The balance between the engines is that of the earlier model."
    if decision.objection:
        yield "The model in place stays, unless you train with --force."
    if decision.lost:
        yield (
            f"The earlier model learned from {decision.lost:,} sources that are missing now: "
            "--data and --memory take the whole history, not only what is new."
        )


def _about_model(new: Proposal, data: TrainingSet) -> list[str]:
    manifest = new.package.manifest
    always = f"always takes {manifest.ranking[0]}, unless a check finds a fault in its output"
    if new.scores is None:
        sentences = [
            "No gain is claimed: post-edits favour the output that was edited, so without "
            "exploration they teach vocabulary and phrasing but not which engine is better.",
            *[f"The model {always}."] * (new.kind == "one engine"),
            _UNBIASED_ROWS,
        ]
        if few := len({e.row.source for e in data.examples[data.target.unbiased] if e.is_open}):
            sentences.append(f"Of the {FEWEST_ROWS} rows that a comparison needs, there are {few}.")
    elif new.kind == "one engine":
        sentences = [f"Choosing did not pay in cross-validation, so the model {always}."]
    elif new.kind == "general":
        sentences = [
            "Training did not pay in cross-validation, so this is the general model, "
            + (f"following {PREFIX}qe" if manifest.qe else f"leaning to {manifest.ranking[0]}")
            + ". No gain is claimed."
        ]
    else:
        used = [*manifest.families, *(PREFIX + each.name for each in manifest.signals)]
        sentences = [
            _gain(new.without_suspects or new.scores, data.settings.tuned),
            f"Features in use: {', '.join(used)}.",
        ]

    if new.scores and new.without_suspects:
        sentences.append(
            f"That leaves out {new.scores.rows - new.without_suspects.rows:,} rows, which the "
            "table includes. Their references favour one engine far more than the others do, as if "
            "made from its output. If they were, say so in a column edited_from."
        )
    if not manifest.quality:
        sentences.append("Estimates of quality foretold nothing on held-out rows, so it is null.")
    target = data.target
    plain = data.is_open & ~target.unbiased & (target.weight > 0)
    if new.scores and plain.any():  # Only open rows: where a check decides, none is explored.
        sentences.append(
            f"{plain.sum():,} post-edits had too little exploration behind them to compare the "
            f"engines, so they taught only vocabulary and phrasing. {_UNBIASED_ROWS}"
        )
    if lone := (data.is_open & ~np.isnan(data.quality).all(axis=1) & (target.weight == 0)).sum():
        sentences.append(
            f"{lone:,} rows score one output with too little exploration behind it to compare the "
            f"engines, so they taught only quality. To compare them, {_EXPLORE}."
        )
    return sentences


def list_faults(data: TrainingSet) -> Iterator[str]:
    for engine, kinds in count_faults(data).items():
        found = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
        yield f"Faults in {engine}'s {len(data.block):,} outputs: {found}."


def count_faults(data: TrainingSet) -> dict[str, dict[str, int]]:
    """By engine, for those that have any, and then by check, commonest first."""
    counts = (Counter(kind for faults in own for kind in faults) for own in data.faults.T)
    named = zip(data.settings.engines, counts, strict=True)
    return {engine: dict(own.most_common()) for engine, own in named if own}


def _in_words(gain: Estimate, metric: Metric, baseline: str) -> str:
    unit, places = ("in mean score", gain.decimals) if metric.is_mean else (metric.name, 2)
    value, low, high = (f"{each:+z.{places}f}" for each in gain)
    return f"gains {value} {unit} over {baseline} (95% interval {low} to {high})"


def _gain(scores: Scores, guarded: bool) -> str:
    gain = scores[SELECTOR].gain
    over = _in_words(gain, scores.metric, f"{scores.best_engine}, the best engine")
    doubt = "" if gain.low > 0 else ", which is not a clear gain"
    if gain.value < 0 and guarded:
        doubt += ", nor a clear enough loss to give up the trained model"
    return f"On {scores.rows:,} held-out rows the selector {over}{doubt}."
