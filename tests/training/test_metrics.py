import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF, TER

from training.evaluation.scores import difference, score_choices
from training.targets.metrics import METRICS

SACREBLEU = {"bleu": BLEU(force=True), "chrf": CHRF(), "ter": TER(normalized=True)}
texts = st.lists(st.sampled_from(["a", "b", "The", "the", "7,5", "är.", "(", "x-y"]), max_size=9)
pairs = st.lists(st.tuples(texts.map(" ".join), texts.map(" ".join)), min_size=1, max_size=5)


def score(metric, outputs, references):
    counts = metric.count([[text] for text in outputs], references)
    return metric.score(counts.sum(axis=0))[0]


@pytest.mark.parametrize("name", METRICS)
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


@pytest.mark.parametrize("name", METRICS)
def test_the_signature_is_sacrebleus(name):
    SACREBLEU[name].corpus_score(["a"], [["a"]])
    assert METRICS[name]("en").signature == str(SACREBLEU[name].get_signature())


def test_rows_keep_their_order_however_many():
    references = [" ".join("a" * (1 + at % 7)) for at in range(1203)]
    counts = METRICS["ter"]("en").count([["a"]] * len(references), references)
    assert counts[:, 0, 0].tolist() == [at % 7 for at in range(1203)]


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("lang", ["zh", "ja"])
def test_text_without_spaces_gets_credit_for_its_parts(name, lang):
    metric, reference = METRICS[name](lang), ["本课程用英语授课并有考试"]
    near, far = (
        score(metric, [text], reference) for text in ("本课程用英语授课并有作业", "天气很好")
    )
    assert metric.sign * (near - far) > 50


@pytest.mark.parametrize("name", METRICS)
def test_the_gradient_foretells_a_small_change(name):
    metric = METRICS[name]("en")
    outputs = ["the course is given in English", "the course is held in Swedish"]
    better, worse = metric.count([outputs], ["the course is taught in English"])[0]
    sums = 1000 * (better + worse) + 1000 * metric.count([["a b c d e"]], ["a b c d e"])[0, 0]
    real = metric.merit(sums + better - worse) - metric.merit(sums)
    assert real > 0
    assert metric.gradient(sums) @ (better - worse) == pytest.approx(real, rel=0.01)


@pytest.mark.parametrize("name", METRICS)
def test_a_gain_is_positive_when_better_and_its_interval_is_paired(name):
    metric, reference = METRICS[name]("en"), "a b c d e f"
    rows = [[reference, "a b c d x y"]] * 20 + [["a b c d x y", reference]] * 10
    counts, best = metric.count(rows, [reference] * 30), np.repeat([0, 1], [20, 10])
    scores = score_choices(counts, ("p", "q"), {"best": best, "same": best * 0}, metric)
    assert scores.best_engine == "p"
    assert 0 < scores["best"].gain.low < scores["best"].gain.value < scores["best"].gain.high
    assert scores["q"].gain.value < 0
    assert scores["same"].gain == (0, 0, 0)
    assert difference(counts, best, best * 0, metric) == pytest.approx(scores["best"].gain)
