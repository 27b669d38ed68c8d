"""Scores and signals, through every command."""

import json
import random

import numpy as np
import pytest

from selector import Selector
from tests.training.made_up import ENGINES, accuracy, as_scores, corpus_of, led_by, make_rows, save
from training.commands.plan import make_plan
from training.corpus.assemble import assemble
from training.settings import Settings
from training.targets import judge_for

ROWS, UNSEEN = make_rows(80), make_rows(60, seed=1)
SCORED = as_scores(ROWS)


def test_scores_alone_train_gate_evaluate_and_report_on_their_scale(train, run, model, tmp_path):
    assert "in mean score" in train(SCORED).out
    assert accuracy(model, UNSEEN) > 0.9
    assert all(20 <= each.quality <= 80 for each in Selector.load(model).choose_many(UNSEEN))
    report = json.loads((tmp_path / "model-report" / "report.json").read_bytes())
    assert report["scores"][-1]["score"]["value"] == pytest.approx(80)
    assert all(20 <= each["true_quality"] <= 80 for each in report["thresholds"])

    done = run("evaluate", "--model", model, "--data", save(tmp_path / "t.tsv", as_scores(UNSEEN)))
    assert "80.00" in done.out.partition("best possible")[2]
    done = train(SCORED + as_scores(UNSEEN))
    assert done.status == 0
    assert "in mean score over the earlier one" in done.out


def test_scores_come_before_translations_unless_a_metric_is_named(run, tmp_path):
    rows = [row | scored for row, scored in zip(ROWS, as_scores(ROWS, low=1, high=0), strict=True)]
    data, good = save(tmp_path / "rows.tsv", rows), [row["good"] for row in ROWS]
    assert not np.equal(run("label", "--data", data).out.split(), good).any()
    assert run("label", "--data", data, "--metric", "chrf").out.split() == good


def test_translations_beside_scores_still_feed_the_tables(one_fold, train, model):
    rows = [row | scored for row, scored in zip(ROWS, SCORED, strict=True)]
    assert train(rows, "--features", "consensus,language,lexicon").status == 0
    manifest = Selector.load(model).manifest
    assert manifest.measured["metric"] == "score"
    assert "lexicon" in manifest.families


def test_a_row_with_one_score_gets_no_label(run, tmp_path):
    rows = [SCORED[0] | {"smt_score": ""}, SCORED[1]]
    assert run("label", "--data", save(tmp_path / "r.tsv", rows)).out == f"\n{ROWS[1]['good']}\n"


def test_one_score_without_a_propensity_cannot_compare_the_engines(train):
    lone = [row | {"smt_score": ""} for row in as_scores(UNSEEN)]
    done = train(lone)
    assert done.status == 1
    assert "--explore" in done.err
    done = train(SCORED + lone)
    assert "On 80 held-out rows" in done.out
    assert "60 rows score one output" in done.out


@pytest.mark.parametrize("column", ["reference", "target", "post_edit"])
def test_a_score_for_no_known_engine_changes_nothing(tmp_path, column):
    def fingerprint(**more):
        rows = [row | {"reference": None} | {column: row["reference"], **more} for row in ROWS]
        rows = [{name: cell for name, cell in row.items() if cell} for row in rows]
        settings = Settings(source_lang="sv", target_lang="en", features=("unknowns",))
        return make_plan(settings, [save(tmp_path / "rows.tsv", rows)]).fingerprint

    assert fingerprint(score=97) == fingerprint()


def test_scoring_the_shown_output_estimates_what_scoring_all_would_give(tmp_path):
    rows = [
        {
            "source": f"s{at}",
            "rbmt": "a",
            "smt": "b",
            "shown": shown,
            "score": score,
            "propensity": p,
        }
        for shown, score, p in (("rbmt", 2, 0.9), ("smt", 5, 0.1))
        for at in range(round(200 * p))
    ]
    examples = corpus_of(tmp_path, rows).examples
    judge = judge_for(examples, Settings())
    sums = np.tensordot(judge.weigh(examples)[0], judge.count(examples)[0], 1)
    assert sums[:, 0] / sums[:, 1] == pytest.approx([2, 5])


def with_signal(rows, engines=ENGINES):
    rng = random.Random(0)
    return [
        row | {f"{e}_signal_qe": (e == row["good"]) + rng.gauss(0, 0.1) for e in engines}
        for row in rows
    ]


@pytest.mark.parametrize("teacher", ["references", "scores"])
def test_a_signal_in_the_files_is_followed(one_fold, train, model, teacher):
    rows = with_signal(make_rows(80, fault="swap"))
    if teacher == "scores":
        pairs = zip(rows, as_scores(rows), strict=True)
        rows = [row | scored | {"reference": ""} for row, scored in pairs]
    assert "signal_qe" in train(rows).out
    assert accuracy(model, with_signal(make_rows(60, seed=1, fault="swap"))) > 0.9


def test_the_general_models_log_gives_names_outputs_signals_and_propensities(
    train, run, model, tmp_path
):
    engines, log = ("a", "b"), tmp_path / "log.jsonl"
    rows, unseen = (
        with_signal(make_rows(count, seed, engines, fault="swap"), engines)
        for count, seed in ((150, 0), (60, 1))
    )
    shown = Selector.load(engines=engines, log=log, explore=0.4).choose_many(rows)
    thumbs = [
        {"source": row["source"], "score": int(choice.engine == row["good"])}
        for row, choice in zip(rows, shown, strict=True)
    ]
    done = train([*thumbs, {"source": "Aldrig visad.", "score": 1}], "--log", log)
    assert "Left out 1 scores: their source is not in the log" in done.err
    assert Selector.load(model).manifest.engines == ["a", "b"]
    assert accuracy(model, unseen) > 0.8

    data = "--data", tmp_path / "rows.tsv", "--log", log
    for out in done.out, run("evaluate", "--model", model, *data).out:
        assert "\nselector" in out
        assert "best possible" not in out
    assert "two of its outputs have scores" in run("label", *data).err


def test_a_logged_propensity_is_not_that_of_another_output(basic_checks, tmp_path):
    rows, log = led_by("smt", 20), tmp_path / "log.jsonl"
    shown = list(Selector.load(log=log, explore=0.4).choose_many(rows))
    data = save(tmp_path / "rows.tsv", [{"source": row["source"], "smt_score": 1} for row in rows])
    examples = assemble([data], Settings().wanted, logs=[log]).examples
    wanted = [each.propensity if each.engine == "smt" else None for each in shown]
    assert [each.propensity for each in examples] == wanted


@pytest.mark.parametrize("misleads", [False, True])
def test_few_scores_leave_qe_to_the_general_model_unless_they_beat_it(train, model, misleads):
    def estimated(rows):
        return [
            row
            | {f"{e}_signal_qe": 0.9 if (e == row["good"]) != misleads else 0.7 for e in ENGINES}
            for row in rows
        ]

    rows = estimated(make_rows(80, fault="swap"))
    done = train([row | scored for row, scored in zip(rows, as_scores(rows), strict=True)])
    assert ("general model, following signal_qe" in done.out) != misleads
    unseen = estimated(make_rows(60, seed=1, fault="swap"))
    assert accuracy(model, unseen) > 0.9
    assert all(20 <= each.quality <= 80 for each in Selector.load(model).choose_many(unseen))
