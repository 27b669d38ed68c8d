"""What a training run found, in words."""

from itertools import compress

from training.corpus.bias import Weights
from training.corpus.example import Corpus
from training.evaluation.scores import SELECTOR, Scores
from training.fit.model import Fitted

_UNBIASED_ROWS = (
    "To measure and improve the choice, run the selector with --log and --explore 0.05 and train "
    "with that log, or add a few hundred independent references."
)


def verdict(fitted: Fitted, scores: Scores | None, corpus: Corpus, weights: Weights) -> list[str]:
    """The first sentence is the verdict."""
    engines = fitted.problem.settings.engines
    if scores is None:
        kept = [] if fitted.fixed is None else [f"The model {_always(engines[fitted.fixed])}."]
        return [
            "No gain is claimed: post-edits favour the output that was edited, so without "
            "exploration they teach vocabulary and phrasing but not which engine is better.",
            *kept,
            _UNBIASED_ROWS,
        ]
    gain = scores[SELECTOR].gain
    if fitted.fixed is not None:
        sentences = [
            "Choosing did not pay in cross-validation, so the model "
            f"{_always(engines[fitted.fixed])}."
        ]
    else:
        sentences = [
            f"On {scores.rows:,} held-out rows the selector gains {gain.value:+.2f} "
            f"{scores.metric} over {scores.best_engine}, the best engine (95% interval "
            f"{gain.low:+.2f} to {gain.high:+.2f})"
            + ("." if gain.low > 0 else ", which is not a clear gain."),
            f"Features in use: {', '.join(fitted.stages[-1].spec.families)}.",
        ]
    # Where a rule decided there was nothing to explore.
    if plain := sum(each.is_open for each in compress(corpus.examples, weights.values == 0)):
        sentences.append(
            f"{plain:,} post-edits had too little exploration behind them to compare the engines, "
            f"so they only refreshed the tables. {_UNBIASED_ROWS}"
        )
    return sentences


def _always(engine: str) -> str:
    return f"always takes {engine}, unless its output is empty or untranslated"
