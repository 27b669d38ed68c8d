"""Training again: what is inherited, what is published, and what post-edits may teach."""

import json

import pytest

from selector import Selector, choose
from tests.training.made_up import (
    ENGINES,
    accuracy,
    as_post_edits,
    chosen,
    contents,
    led_by,
    make_rows,
    post_edit,
    save,
)

ROWS, MORE, UNSEEN = make_rows(80), make_rows(120, seed=2), make_rows(60, seed=1)


def manifest(model):
    return Selector.load(model).manifest


def with_unknowns_listed(row):
    wrong = {e: set(row[e][:-1].split()) - set(row["reference"][:-1].split()) for e in ENGINES}
    return row | {f"{engine}_unknowns": " ".join(sorted(wrong[engine])) for engine in ENGINES}


def test_a_retraining_inherits_every_setting(one_fold, train, retrain, model):
    rows = make_rows(70, engines=("a", "b"))
    train(rows[:60], "--engines", "a,b", "--metric", "chrf", "--start", "b", "--seed", 4)
    before = manifest(model)
    assert retrain(rows, "--force").status == 0
    assert manifest(model).settings == before.settings
    assert manifest(model).identity != before.identity


def test_the_same_rows_in_another_file_mean_nothing_to_do(deployed, train, run, model, tmp_path):
    before = contents(model)
    done = run("train", "--data", save(tmp_path / "same.jsonl", ROWS), "--model", model)
    assert done.status == 0
    assert "up to date" in done.out
    assert contents(model) == before
    assert "up to date" not in train(ROWS, "--seed", 1).out


def test_a_better_model_is_published_and_picked_up(train, model):
    train(led_by("rbmt"))
    row = next(row for row in UNSEEN if row["good"] == "smt")
    texts = row["source"], row["rbmt"], row["smt"]
    assert choose(*texts, model=model).engine == "rbmt"
    done = train(led_by("rbmt") + MORE)
    assert done.status == 0
    assert "On 180 rows that both held out or never saw, the new model gains +" in done.out
    assert choose(*texts, model=model).engine == "smt"


def test_a_worse_model_is_refused_once_and_leaves_the_report_until_forced(train, model, tmp_path):
    def reports():
        return {p.name: json.loads(p.read_bytes()) for p in tmp_path.glob("model-report/*.json")}

    rows = list(map(with_unknowns_listed, make_rows(80, fault="swap")))
    train(rows)
    before, live = manifest(model), reports()["report.json"]
    blind = "--features", "surface"
    done = train(rows, *blind)
    assert done.status == 3
    assert "refused: it is probably worse" in done.out
    assert "--force" in done.out
    assert (manifest(model), reports()["report.json"]) == (before, live)
    assert reports()["refused.json"]["verdict"].startswith("The new model was refused")
    assert not reports()["refused.json"]["accepted"]

    again = train(rows, *blind)
    assert again.status == 0
    assert again.out.startswith("The model for this data was refused before")

    assert train(rows, *blind, "--force").status == 0
    assert reports().keys() == {"report.json"}
    assert reports()["report.json"]["model"] == manifest(model).identity != before.identity


def test_a_tie_goes_to_the_model_with_more_data(deployed, train):
    done = train(ROWS[:55])
    assert done.status == 3
    assert "55 rows against 80" in done.out
    assert "25 sources that are missing now" in done.out
    assert train(ROWS + MORE[:5]).status == 0


def test_a_smaller_gain_over_a_better_engine_is_no_loss(deployed, train, model):
    upgraded = [row | {"smt": row["reference"][:-1] + "!"} for row in ROWS[:60]]
    assert train(upgraded).status == 0
    assert manifest(model).measured["gain"] < 1
    assert manifest(model).ranking[0] == "smt"


def test_the_rows_from_before_an_engine_changed_stay_outdated(train, model):
    old = led_by("rbmt", 150)
    new = [row | {"smt": row["reference"][:-1] + "!"} for row in old[:105]]
    train(old)
    for count, options in (100, ("--outdated", 150)), (105, ()):
        done = train(old + new[:count], *options)
        assert "first 150 rows are --outdated" in done.err
        assert manifest(model).measured["rows"] == count
        assert manifest(model).data["translations in memory"] == 150
        assert chosen(model, new).count("smt") > 100
    assert "leaves no rows" in train(new).err


def test_a_suspect_row_that_was_forced_is_not_questioned_again(deployed, train):
    copied = [row | {"reference": row["rbmt"]} for row in ROWS]
    assert train(copied).status == 1
    assert train(copied, "--force").status == 0
    assert train(copied + MORE[:3]).status == 0
    more = [row | {"reference": row["rbmt"]} for row in MORE]
    assert "copy of rbmt's output" in train(copied + more).err


def test_corrected_data_replaces_a_model_that_bad_data_made(train, model):
    train([row | {"reference": row["rbmt"]} for row in ROWS], "--force")
    assert train(ROWS).status == 0
    assert accuracy(model, UNSEEN) > 0.9


def test_a_trial_gives_way_to_any_real_data(one_fold, train, retrain, model):
    train(ROWS, "--trial")
    done = retrain(led_by("smt"))
    assert done.status == 0
    assert "from sv to en" in done.err
    assert "missing now" not in done.out
    assert not manifest(model).settings["trial"]


def test_a_trial_hands_down_no_balance(one_fold, train, model):
    train(led_by("rbmt"), "--trial")
    assert train(as_post_edits(ROWS, "smt")).status == 0
    assert set(chosen(model, UNSEEN)) == {"rbmt", "smt"}


def test_a_trial_gives_way_to_another_task(deployed, one_fold, train):
    assert train(ROWS, "--trial", "--force").status == 0
    assert train(led_by("smt"), "--source-lang", "de").status == 0


@pytest.mark.parametrize("options", ["--trial", "--source-lang de", "--engines smt,rbmt"])
def test_a_real_model_gives_way_to_a_trial_or_another_task_only_by_force(
    deployed, one_fold, train, model, options
):
    before = contents(model)
    done = train(led_by("smt"), *options.split())
    assert done.status == 2
    assert "--force" in done.err
    assert contents(model) == before
    if options != "--trial":
        assert train(led_by("smt"), *options.split(), "--force").status == 0


def test_a_damaged_model_is_retrained_by_force_with_its_settings(
    deployed, one_fold, retrain, model
):
    next(model.glob("svm-*")).write_bytes(b"cut")
    done = retrain(ROWS)
    assert done.status == 1
    assert "--force" in done.err
    assert retrain(ROWS, "--force").status == 0
    assert accuracy(model, UNSEEN) > 0.9


def test_a_damaged_previous_model_does_not_stop_training(deployed, one_fold, train, model):
    (model / "previous.json").write_text("{")
    assert train(ROWS + led_by("smt")[:1]).status == 0


def test_a_rollback_restores_the_model_whole_and_sticks(one_fold, train, run, model):
    rows = [row | {"smt_unknowns": "ord"} for row in ROWS]
    train(rows)
    report = model.with_name("model-report") / "report.html"
    first, page = (model / "manifest.json").read_bytes(), report.read_bytes()
    assert json.loads(first)["unknowns"]
    train(led_by("smt"), "--force")
    train(led_by("smt"), "--force")  # The same model again, which must not push out the first.
    assert report.read_bytes() != page
    assert run("rollback", "--model", model).status == 0
    assert report.read_bytes() == page
    assert (model / "manifest.json").read_bytes() == first

    done = train(led_by("smt"))
    assert done.status == 0
    assert "rolled back" in done.out
    assert (model / "manifest.json").read_bytes() == first
    run("rollback", "--model", model)
    assert set(chosen(model, UNSEEN)) == {"smt"}


def test_a_rollback_needs_a_previous_model(deployed, run, model):
    assert run("rollback", "--model", model / "none").status == 1
    assert not (model / "none").exists()
    done = run("rollback", "--model", model)
    assert done.status == 1
    assert "no previous model" in done.err


def test_plain_post_edits_keep_the_balance_and_claim_no_gain(deployed, train, model):
    before = chosen(model, MORE).count("smt")
    done = train(as_post_edits(MORE, "smt"))
    assert done.status == 0
    assert abs(chosen(model, MORE).count("smt") - before) <= 6
    assert "No gain is claimed" in done.out
    assert "--explore" in done.out
    assert "best possible" not in done.out
    assert manifest(model).measured is None


def test_plain_post_edits_do_not_unseat_an_engine_that_is_always_taken(one_fold, train, model):
    train(led_by("smt"))
    assert "always takes smt" in train(as_post_edits(ROWS, "rbmt")).out
    assert set(chosen(model, UNSEEN)) == {"smt"}


def test_a_first_model_from_one_engines_post_edits_is_not_locked_in(one_fold, train, model):
    train(as_post_edits(MORE, "rbmt"))
    assert 15 < chosen(model, UNSEEN).count("smt") < 45


def test_references_decide_the_balance_however_many_plain_post_edits_there_are(train, model):
    done = train(led_by("smt") + as_post_edits(led_by("smt", 300, seed=4), "rbmt"))
    assert "300 post-edits had too little exploration" in done.out
    assert set(chosen(model, led_by("smt", seed=5))) == {"smt"}


@pytest.mark.parametrize("fault", ["copy", "swap"], ids=["even engines", "one far ahead"])
def test_one_more_reference_among_post_edits_changes_little(one_fold, train, model, fault):
    good, choices = ["smt"] if fault == "swap" else None, []
    edits = as_post_edits(make_rows(200, 4, good=good, fault=fault), "rbmt")
    for count in 49, 50:
        train(edits + make_rows(count, good=good, fault=fault), "--trial")
        choices.append(chosen(model, make_rows(100, 1, good=good, fault=fault)))
    assert sum(map(str.__eq__, *choices)) >= 85


def test_nobody_is_told_to_explore_where_a_rule_decided(one_fold, train):
    decided = [row | {"rbmt": ""} for row in as_post_edits(MORE[:5], "smt", propensity=1)]
    assert "--explore" not in train(ROWS + decided).out


@pytest.mark.parametrize(("explore", "winner"), [(0, "rbmt"), (0.1, "smt")])
def test_exploring_frees_a_model_that_shows_the_weaker_engine(
    train, retrain, model, tmp_path, explore, winner
):
    train(led_by("rbmt"))
    log, rows = tmp_path / "log.jsonl", led_by("smt", 300, seed=4)
    shown = Selector.load(model, log=log, explore=explore).choose_many(rows)
    edits = [
        {"source": row["source"], "post_edit": post_edit(row, choice.engine)}
        for row, choice in zip(rows, shown, strict=True)
    ]
    done = retrain(edits, "--log", log)
    assert done.status == 0
    assert "Matched 300 of 300" in done.err
    assert chosen(model, led_by("smt", seed=5)).count(winner) > 50
