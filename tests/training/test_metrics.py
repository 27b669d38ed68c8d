import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF, TER

from training.evaluation.scores import score_choices
from training.targets import Target
from training.targets.metrics import METRICS
from training.targets.scores import SCORE
from training.targets.significance import paired_test

SACREBLEU = {"bleu": BLEU(force=True), "chrf": CHRF(), "ter": TER(normalized=True)}
texts = st.lists(st.sampled_from(["a", "b", "The", "the", "7,5", "är.", "(", "x-y"]), max_size=9)
pairs = st.lists(st.tuples(texts.map(" ".join), texts.map(" ".join)), min_size=1, max_size=5)


def score(metric, outputs, references):
    counts = metric.count([[text] for text in outputs], references)
    return metric.score(counts.sum(axis=0))[0]


def target_of(metric, counts, group):
    every = np.ones(len(counts), bool)
    return Target(metric, counts, np.ones(counts.shape[:2], bool), every * 1.0, group, every)


@pytest.mark.parametrize("name", SACREBLEU)
@given(pairs=pairs)
@example(pairs=[("", "")])
@example(pairs=[("", "a b c d")])
@example(pairs=[("a b c d", "")])
@example(pairs=[("a b c d e", "v w x y z")])
@example(pairs=[("a b c", "a b c")])
@example(pairs=[("a b c d e", "e d c b a")])
def test_scores_equal_sacrebleus(name, pairs):
    outputs, references = zip(*pairs, strict=True)
    wanted = SACREBLEU[name].corpus_score(outputs, [references]).score
    assert score(METRICS[name]("en"), outputs, references) == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("name", SACREBLEU)
def test_the_signature_is_sacrebleus(name):
    SACREBLEU[name].corpus_score(["a"], [["a"]])
    assert METRICS[name]("en").signature == str(SACREBLEU[name].get_signature())


def test_rows_keep_their_order_however_many():
    references = [" ".join("a" * (1 + at % 7)) for at in range(1203)]
    counts = METRICS["ter"]("en").count([["a"]] * len(references), references)
    assert counts[:, 0, 0].tolist() == [at % 7 for at in range(1203)]


@pytest.mark.parametrize("name", SACREBLEU)
@pytest.mark.parametrize(
    ("lang", "reference", "other"),
    [
        *(
            (lang, "本课程用英语授课并有考试", "天气很好")
            for lang in ("zh", "zho", "zh-Hant", "jpn")
        ),
        ("ja", "これはとてもおもしろいテスト", "ねむくなった"),
        ("tha", "หลักสูตรนี้สอนเป็นภาษาอังกฤษ", "ไฟไหม้"),
    ],
    ids=["zh", "zho", "zh-Hant", "jpn", "kana", "Thai"],
)
def test_text_without_spaces_gets_credit_for_its_parts(name, lang, reference, other):
    metric = METRICS[name](lang)
    near, far = (score(metric, [text], [reference]) for text in (reference[:-2] + other[:2], other))
    assert metric.sign * (near - far) > 50


@pytest.mark.parametrize("name", SACREBLEU)
def test_the_gradient_foretells_a_small_change(name):
    metric = METRICS[name]("en")
    outputs = ["the course is given in English", "the course is held in Swedish"]
    better, worse = metric.count([outputs], ["the course is taught in English"])[0]
    sums = 1000 * (better + worse) + 1000 * metric.count([["a b c d e"]], ["a b c d e"])[0, 0]
    real = metric.objective(sums + better - worse) - metric.objective(sums)
    assert real > 0
    assert metric.gradient(sums) @ (better - worse) == pytest.approx(real, rel=0.01)


@pytest.mark.parametrize("name", SACREBLEU)
def test_a_gain_is_positive_when_better_and_its_interval_is_paired(name):
    metric, reference = METRICS[name]("en"), "a b c d e f"
    rows = [[reference, "a b c d x y"]] * 20 + [["a b c d x y", reference]] * 10
    counts, best = metric.count(rows, [reference] * 30), np.repeat([0, 1], [20, 10])
    target = target_of(metric, counts, np.arange(30))
    scores = score_choices(target, ("p", "q"), {"best": best, "same": best * 0})
    assert scores.best_engine == "p"
    assert 0 < scores["best"].gain.low < scores["best"].gain.value < scores["best"].gain.high
    assert scores["q"].gain.value < 0
    assert scores["same"].gain == (0, 0, 0)
    assert paired_test(target, best, 0) == pytest.approx(scores["best"].gain)


def test_the_bootstrap_resamples_groups_so_that_copies_of_a_row_prove_nothing():
    scores = np.random.default_rng(0).normal(size=(40, 2))
    counts, metric = np.dstack([scores, np.ones((40, 2))]), SCORE
    once = paired_test(target_of(metric, counts, np.arange(40)), 0, 1)
    assert once.error == pytest.approx(np.diff(scores).std() / 40**0.5, rel=0.15)
    copies = counts.repeat(9, axis=0)
    assert paired_test(target_of(metric, copies, np.arange(360) // 9), 0, 1) == pytest.approx(once)
    apart = paired_test(target_of(metric, copies, np.arange(360)), 0, 1)
    assert apart.error == pytest.approx(once.error / 3, rel=0.2)
