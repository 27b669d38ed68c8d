"""What teaches: scores, and the share of an output that a translator kept."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sacrebleu import TER

from benchmarks.rows import read
from selector.request import Request
from selector.text.row import prepare
from training.corpus.example import Example
from training.settings import Settings
from training.targets import judge_for
from training.targets.edits import count_edits

SCORES = Settings(metric="score")
REQUEST = Request("s", ("a b c d", "a b x y"))
EXAMPLE = Example(0, REQUEST, prepare(*REQUEST), None)


def target_of(examples, settings=SCORES):
    judge = judge_for(examples, settings)
    return judge.target(examples, *judge.weigh(examples), np.arange(len(examples)))


def test_edits_are_counted_nearly_as_sacrebleu_counts_them():
    rows, counter = read(Path(__file__).parents[2] / "examples/syllabus.tsv"), TER()
    pairs = [(row[e].lower(), row["reference"].lower()) for row in rows for e in ("rbmt", "smt")]
    ours = np.array([count_edits(*map(str.split, pair)) for pair in pairs])
    theirs = np.array([counter.sentence_score(text, [wanted]).num_edits for text, wanted in pairs])
    assert (ours == theirs).mean() > 0.95
    assert ours.sum() == pytest.approx(theirs.sum(), rel=0.01)


@pytest.mark.parametrize(
    ("output", "wanted", "edits"),
    [("", "", 0), ("", "ab", 2), ("ab", "", 2), ("abc", "axc", 1), ("defabc", "abcdef", 1)],
)
def test_moving_a_run_of_words_is_one_edit(output, wanted, edits):
    assert count_edits(list(output), list(wanted)) == edits


def test_a_post_edit_tells_the_quality_of_the_edited_output_alone():
    translated = replace(EXAMPLE, reference="a b c d")
    examples = [translated, replace(translated, edited_from=1), replace(EXAMPLE, reference="z")]
    found = judge_for(examples, Settings(target_lang="en")).quality([*examples, EXAMPLE])
    np.testing.assert_equal(found, [[1, 0.5], [np.nan, 0.5], [0, 0], [np.nan, np.nan]])


def test_scores_of_shown_outputs_estimate_what_scoring_every_output_would_give():
    """Each row is shown ten times, in proportion to the propensities, so no chance is left."""
    chance, examples = random.Random(0), []
    truth = [(chance.gauss(50, 20), chance.gauss(70, 5)) for _ in range(40)]
    for scores in truth:
        usual = int(scores[1] > scores[0])  # The deployed model's choice goes with the scores.
        for shown, propensity in [(usual, 0.9)] * 9 + [(1 - usual, 0.1)]:
            seen = tuple(score if at == shown else None for at, score in enumerate(scores))
            examples.append(replace(EXAMPLE, scores=seen, propensity=propensity))
    target = target_of(examples)
    for policy in ([0] * 40, [1] * 40, chance.choices([0, 1], k=40)):
        plain = sum(scores[engine] for scores, engine in zip(truth, policy, strict=True)) / 40
        sums = target.weighted_counts[np.arange(400), np.repeat(policy, 10)].sum(axis=0)
        assert target.metric.score(sums) == pytest.approx(plain)


def test_a_lone_score_compares_nothing_unless_chance_showed_its_output():
    examples = [replace(EXAMPLE, scores=each) for each in [(1, 2, None), (1, None, None), ()]]
    target = target_of(examples, replace(SCORES, engines=("a", "b", "c")))
    assert target.weight.tolist() == [1, 0, 0]
    assert target.observed[0].tolist() == [True, True, False]
