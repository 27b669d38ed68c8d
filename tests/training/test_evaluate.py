"""`selector-train evaluate` and `compare`."""

import re
from itertools import pairwise

import pytest
import sacrebleu

from selector import Selector
from tests.training.made_up import as_post_edits, make_rows, save

ROWS, UNSEEN = make_rows(60), make_rows(50, seed=1)


def scores(table, name):
    return list(map(float, re.findall(rf"^{name} +([\d.]+)", table, re.MULTILINE)))


@pytest.fixture
def evaluate(run, tmp_path, deployed, model):
    def evaluate(rows, *options, model=model):
        data = save(tmp_path / "test.tsv", rows)
        return run("evaluate", "--data", data, "--model", model, *options)

    return evaluate


@pytest.mark.parametrize(
    ("options", "metric"),
    [((), sacrebleu.corpus_bleu), (("--metric", "chrf"), sacrebleu.corpus_chrf)],
)
def test_evaluate_scores_what_the_runtime_chooses(evaluate, model, options, metric):
    done, references = evaluate(UNSEEN, *options), [[row["reference"] for row in UNSEEN]]
    outputs = {
        "selector": list(map(str, Selector.load(model).choose_many(UNSEEN))),
        "smt": [row["smt"] for row in UNSEEN],
    }
    for name, texts in outputs.items():
        assert scores(done.out, name) == [round(metric(texts, references).score, 2)]
    assert scores(done.out, "best possible") >= scores(done.out, "selector")
    assert "inflated" not in done.err


def test_evaluate_warns_of_rows_from_the_training_data_or_memory(evaluate, train, model, tmp_path):
    train(ROWS, "--force", "--memory", save(tmp_path / "memory.tsv", UNSEEN[:3]))
    assert "trained on 13 of these rows" in evaluate(ROWS[:10] + UNSEEN, model=model).err


def test_evaluate_warns_of_post_edits(evaluate):
    assert "favour the output that was edited" in evaluate(as_post_edits(UNSEEN, "smt")).err


def test_evaluate_takes_a_single_row(evaluate):
    assert "1 rows" in evaluate(UNSEEN[:1]).out


def test_evaluate_names_a_missing_model(evaluate, model):
    done = evaluate(UNSEEN, model=model / "none")
    assert done.status == 1
    assert str(model) in done.err


def test_evaluate_and_label_refuse_misaligned_rows(evaluate, run, tmp_path):
    rows = [row | {"smt": below["smt"]} for row, below in pairwise(ROWS)]
    for done in evaluate(rows), run("label", "--data", save(tmp_path / "rows.tsv", rows)):
        assert (done.status, done.out) == (1, "")
        assert "misaligned" in done.err


@pytest.fixture
def compare(run, tmp_path):
    options = ("--source-lang", "sv", "--target-lang", "en", "--features", "unknowns", "--folds", 3)
    return lambda rows: run("compare", "--data", save(tmp_path / "rows.tsv", rows), *options)


def test_compare_prints_labels_and_then_held_out_choices(compare):
    out = compare(ROWS).out
    labelled, learned = scores(out, "local search")
    assert labelled >= scores(out, "n-gram heuristic")[0]
    assert labelled >= learned > max(scores(out, "rbmt") + scores(out, "smt"))
    assert "3-fold" in out


def test_compare_refuses_plain_post_edits(compare):
    done = compare(as_post_edits(ROWS, "smt"))
    assert done.status == 1
    assert "independent references" in done.err
