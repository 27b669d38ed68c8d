"""What the model should have chosen, from translations or from scores."""

from collections.abc import Sequence

from training.corpus.example import Example
from training.corpus.validation import FEWEST_ROWS
from training.settings import Settings
from training.targets.judge import Judge
from training.targets.metrics import METRICS
from training.targets.scores import SCORE, ByScores
from training.targets.target import Target
from training.targets.translations import ByTranslations

__all__ = ["Judge", "Target", "judge_for"]


def judge_for(examples: Sequence[Example], settings: Settings) -> Judge:
    """By the metric that the user named, else by scores where there are enough, else by BLEU."""
    scores = ByScores(SCORE, settings)
    translated = any(each.reference is not None for each in examples)
    usual = "bleu" if translated and scores.weigh(examples)[1].sum() < FEWEST_ROWS else SCORE.name
    if (name := settings.metric or usual) == SCORE.name:
        return scores
    return ByTranslations(METRICS[name](settings.target_lang), settings)
