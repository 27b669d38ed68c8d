"""Training again: what is inherited, what is published, and what post-edits may teach."""

import json

import pytest

from selector import Selector, choose
from tests.training.made_up import (
    accuracy,
    as_post_edits,
    chosen,
    contents,
    make_rows,
    post_edit,
    save,
)

ROWS, MORE, UNSEEN = make_rows(80), make_rows(120, seed=2), make_rows(60, seed=1)


def manifest(model):
    return Selector.load(model).manifest


def led_by(engine, count=60, seed=3):
    """Rows in which no feature tells the engines apart, and one is always better."""
    return make_rows(count, seed, good=[engine], fault="swap")


def test_a_retraining_inherits_every_setting(train, retrain, model):
    rows = make_rows(70, engines=("a", "b"))
    train(rows[:60], "--engines", "a,b", "--metric", "chrf", "--start", "b", "--seed", 4)
    before = manifest(model)
    assert retrain(rows, "--force").status == 0
    assert manifest(model).settings == before.settings
    assert manifest(model).identity != before.identity


def test_the_same_rows_in_another_file_mean_nothing_to_do(train, run, model, tmp_path):
    train(ROWS)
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
    assert "On 120 rows that neither was trained on" in done.out
    assert choose(*texts, model=model).engine == "smt"


def test_a_worse_model_is_refused_until_forced(train, model):
    train(ROWS)
    before, misleading = contents(model), [row | {"reference": row["rbmt"]} for row in ROWS]
    done = train(misleading)
    assert done.status == 3
    assert "cross-validation decides" in done.out
    assert "--force" in done.out
    assert contents(model) == before
    assert train(misleading, "--force").status == 0
    assert set(chosen(model, UNSEEN)) == {"rbmt"}


def test_new_rows_decide_when_there_are_enough(train, model):
    train(ROWS)
    misleading = [row | {"reference": row["rbmt"]} for row in ROWS] * 4
    done = train(misleading + MORE)
    assert done.status == 3
    assert "rows that neither was trained on" in done.out


def test_a_gain_on_other_data_is_not_one_to_beat(train, model):
    train(ROWS)
    done = train(led_by("smt"))
    assert done.status == 0
    assert "80 sources that are missing now" in done.out


def test_a_trial_gives_way_to_any_real_data(train, retrain, model):
    train(ROWS, "--trial")
    done = retrain([row | {"reference": row["rbmt"]} for row in ROWS])
    assert done.status == 0
    assert "from sv to en" in done.err
    assert "missing now" not in done.out
    assert not manifest(model).settings["trial"]


def test_a_trial_gives_way_to_another_task_and_hands_down_no_balance(train, model):
    train(led_by("rbmt"), "--trial")
    assert train(as_post_edits(ROWS, "smt")).status == 0
    assert set(chosen(model, UNSEEN)) == {"rbmt", "smt"}
    train(ROWS, "--trial", "--force")
    assert train(led_by("smt"), "--source-lang", "de").status == 0


@pytest.mark.parametrize("options", ["--trial", "--source-lang de", "--engines smt,rbmt"])
def test_a_real_model_gives_way_to_a_trial_or_another_task_only_by_force(train, model, options):
    train(led_by("smt"))
    before = contents(model)
    done = train(led_by("smt"), *options.split())
    assert done.status == 2
    assert "--force" in done.err
    assert contents(model) == before
    assert train(led_by("smt"), *options.split(), "--force").status == 0


def test_a_damaged_model_is_retrained_by_force_with_its_settings(train, retrain, model):
    train(ROWS)
    next(model.glob("svm-*")).write_bytes(b"cut")
    done = retrain(ROWS)
    assert done.status == 1
    assert "--force" in done.err
    assert retrain(ROWS, "--force").status == 0
    assert accuracy(model, UNSEEN) > 0.9


def test_a_damaged_previous_model_does_not_stop_training(train, model):
    train(ROWS)
    (model / "previous.json").write_text("{")
    assert train(ROWS + led_by("smt")[:1]).status == 0


def test_a_rollback_restores_the_model_whole_and_sticks(train, run, model):
    rows = [row | {"smt_unknowns": "ord"} for row in ROWS]
    train(rows)
    first = (model / "manifest.json").read_bytes()
    assert json.loads(first)["unknowns"]
    train(led_by("smt"), "--force")
    train(led_by("smt"), "--force")  # The same model again, which must not push out the first.
    assert run("rollback", "--model", model).status == 0
    assert (model / "manifest.json").read_bytes() == first

    done = train(led_by("smt"))
    assert done.status == 0
    assert "rolled back" in done.out
    assert (model / "manifest.json").read_bytes() == first
    run("rollback", "--model", model)
    assert set(chosen(model, UNSEEN)) == {"smt"}


def test_a_rollback_needs_a_previous_model(train, run, model):
    assert run("rollback", "--model", model).status == 1
    assert not model.exists()
    train(led_by("smt"))
    done = run("rollback", "--model", model)
    assert done.status == 1
    assert "no previous model" in done.err


def test_plain_post_edits_keep_the_balance_and_claim_no_gain(train, model):
    train(ROWS)
    before = chosen(model, MORE).count("smt")
    done = train(as_post_edits(MORE, "smt"))
    assert done.status == 0
    assert abs(chosen(model, MORE).count("smt") - before) <= 6
    assert "No gain is claimed" in done.out
    assert "--explore" in done.out
    assert "best possible" not in done.out
    assert manifest(model).measured is None


def test_plain_post_edits_do_not_unseat_an_engine_that_is_always_taken(train, model):
    train(led_by("smt"))
    assert "always takes smt" in train(as_post_edits(ROWS, "rbmt")).out
    assert set(chosen(model, UNSEEN)) == {"smt"}


def test_a_first_model_from_one_engines_post_edits_is_not_locked_in(train, model):
    train(as_post_edits(MORE, "rbmt"))
    assert 15 < chosen(model, UNSEEN).count("smt") < 45


def test_references_decide_the_balance_however_many_plain_post_edits_there_are(train, model):
    done = train(led_by("smt") + as_post_edits(led_by("smt", 300, seed=4), "rbmt"))
    assert "300 post-edits had too little exploration" in done.out
    assert set(chosen(model, led_by("smt", seed=5))) == {"smt"}


def test_nobody_is_told_to_explore_where_a_rule_decided(train):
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
