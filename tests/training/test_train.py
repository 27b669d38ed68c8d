"""`selector-train train`, as a user meets it."""

import json
import shutil
import zipfile
from itertools import pairwise

import numpy as np
import onnx
import pytest

from selector import Selector
from selector.bundled import BUNDLED
from tests.training.made_up import ENGINES, accuracy, chosen, contents, make_rows, save

ROWS, UNSEEN = make_rows(80), make_rows(60, seed=1)
LANGUAGES = ("--source-lang", "sv", "--target-lang", "en")


def manifest(model):
    return Selector.load(model).manifest


def test_a_plain_signal_is_learned_and_the_run_says_what_it_gained(deployed, model):
    assert accuracy(model, UNSEEN) > 0.9
    for line in ("rbmt", "smt", "selector", "best possible", "nrefs:1", "To use the model"):
        assert f"\n{line}" in deployed.out
    measured = manifest(model).measured
    assert 0 < measured["low"] < measured["gain"] < measured["high"]
    assert f"gains {measured['gain']:+.2f} BLEU" in deployed.out
    assert "source.txt rbmt.txt smt.txt" in deployed.out


def test_the_default_preset_learns_from_memory_what_the_surface_hides(
    one_fold, retrain, model, tmp_path
):
    memory = [{key: row[key] for key in ("source", "reference")} for row in make_rows(300, seed=2)]
    options = "--memory", save(tmp_path / "memory.tsv", memory)
    assert retrain(make_rows(60, fault="swap"), *LANGUAGES, *options).status == 0
    assert accuracy(model, make_rows(60, seed=1, fault="swap")) > 0.9
    assert manifest(model).data["translations in memory"] == 300


def test_the_papers_preset_has_its_features_and_a_kernel_svm(one_fold, retrain, model, recwarn):
    assert retrain(ROWS, *LANGUAGES, "--preset", "paper").status == 0
    assert manifest(model).families == ["surface", "unknowns", "pos", "dependencies"]
    assert accuracy(model, UNSEEN) > 0.8
    (graph,) = model.glob("svm-*.onnx")
    assert "SVC" in onnx.load(graph).graph.name
    assert not [each for each in recwarn if each.category is FutureWarning]


@pytest.mark.parametrize(
    ("options", "name"),
    [("--metric chrf", "chrF"), ("--metric ter", "TER"), ("--labels ngram", "BLEU")],
)
def test_every_metric_and_labelling_learns(one_fold, train, model, options, name):
    assert train(ROWS, *options.split()).status == 0
    assert accuracy(model, UNSEEN) > 0.9
    assert manifest(model).measured["metric"] == name
    assert manifest(model).measured["gain"] > 0


def test_four_engines_are_chosen_among(one_fold, train, model):
    engines = ("a", "b", "c", "d")
    assert train(make_rows(80, engines=engines), "--engines", "a,b,c,d").status == 0
    assert accuracy(model, make_rows(60, seed=1, engines=engines)) > 0.9


def wrong_words(row, engine):
    return [word for word in row[engine][:-1].split() if word not in row["reference"]]


def listed(row):
    return row | {f"{engine}_unknowns": " ".join(wrong_words(row, engine)) for engine in ENGINES}


def marked(row):
    def mark(engine, sign):
        wrong = wrong_words(row, engine)
        return " ".join(sign * (word.rstrip(".") in wrong) + word for word in row[engine].split())

    return row | {"rbmt": mark("rbmt", "*"), "smt": mark("smt", "UNK")}


@pytest.mark.parametrize(("tell", "kind"), [(listed, "lists"), (marked, "marks")])
def test_the_engines_own_word_on_unknowns_is_learned(one_fold, train, model, tell, kind):
    train(list(map(tell, make_rows(80, fault="swap"))))
    assert manifest(model).unknowns == dict.fromkeys(ENGINES, kind)
    assert accuracy(model, list(map(tell, make_rows(60, seed=1, fault="swap")))) > 0.85


def test_where_choosing_cannot_pay_the_best_engine_is_taken_and_training_says_so(train, model):
    done = train(make_rows(100, good=["smt"] * 9 + ["rbmt"], fault="swap"))
    assert "always takes smt" in done.out
    assert set(chosen(model, UNSEEN)) == {"smt"}
    assert chosen(model, [UNSEEN[0] | {"smt": ""}]) == ["rbmt"]


def test_an_annotator_is_taken_from_syntax_and_found_again_from_elsewhere(
    one_fold, train, retrain, model, tmp_path, monkeypatch
):
    shutil.copytree(BUNDLED / "syntax-en", tmp_path / "own")
    monkeypatch.chdir(tmp_path)
    done = train(ROWS, "--source-lang", "fi", "--features", "unknowns,pos", "--syntax", "own")
    assert "No annotator for fi" in done.err
    assert "pos" in manifest(model).families
    monkeypatch.chdir(model)
    assert "up to date" in retrain(ROWS).out


def test_the_same_seed_gives_the_same_bytes(one_fold, train, model):
    def trained(seed):
        shutil.rmtree(model, ignore_errors=True)
        train(ROWS, "--features", "language,record,lexicon,matches", "--seed", seed)
        return contents(model)

    first = trained(1)
    assert first == trained(1)
    assert first.keys() != trained(2).keys()


def test_a_model_holds_only_graphs_and_numbers_and_no_text(example_model):
    for name, content in contents(example_model).items():
        path = example_model / name
        assert b"gskolepo" not in content
        assert b"Linear algebra" not in content
        if path.suffix == ".onnx":
            onnx.checker.check_model(path)
        elif path.suffix == ".json":
            assert str(example_model.parent) not in json.dumps(json.loads(content))
        else:
            loaded = np.load(path, allow_pickle=False)
            arrays = dict(loaded).values() if zipfile.is_zipfile(path) else [loaded]
            assert all(array.dtype.kind in "iuf" for array in arrays)


def test_a_model_works_alone_when_moved(deployed, model, tmp_path):
    before, moved = chosen(model, UNSEEN), shutil.copytree(model, tmp_path / "elsewhere")
    shutil.rmtree(model)
    assert chosen(moved, UNSEEN) == before


def without(column):
    return [{key: text for key, text in row.items() if key != column} for row in ROWS]


def shifted(column):
    later = pairwise(ROWS[10:])
    return ROWS[:10] + [row | {column: below[column]} for row, below in later]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROWS[:20], "too little data"),
        (ROWS[:20] * 5, "too little data"),
        (without("smt"), "smt"),
        (without("reference"), "reference"),
        (shifted("smt"), "smt matches the translation 1 row(s) below"),
        (shifted("reference"), "misaligned"),
    ],
    ids=["few", "repeated", "no engine", "no reference", "shifted engine", "shifted reference"],
)
def test_bad_data_is_refused_with_its_cause_and_the_model_stays(
    deployed, run, model, tmp_path, rows, cause
):
    before = contents(model)
    done = run("train", "--data", save(tmp_path / "bad.tsv", rows), "--model", model, "--force")
    assert (done.status, done.out) == (1, "")
    assert cause in done.err
    assert contents(model) == before


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ("--engines a", "2 to"),
        ("--engines a,A", "different"),
        ("--engines a,source", "cannot be called"),
        ("--features nothing", "surface"),
        ("--start nmt", "rbmt"),
        ("--cooling 1", "between 0 and 1"),
        ("--seed -1", "whole number"),
        ("--target-lang English", "language code"),
    ],
)
def test_bad_usage_gets_a_hint_and_leaves_no_folder(train, model, options, hint):
    done = train(ROWS, *options.split())
    assert done.status == 2
    assert hint in done.err
    assert not model.exists()


def test_a_first_training_needs_the_languages(retrain):
    done = retrain(ROWS)
    assert done.status == 2
    assert "--source-lang" in done.err


def test_the_report_stays_out_of_the_model(train, model):
    assert train(ROWS, "--report", model / "report").status == 2


def test_a_report_that_cannot_be_written_publishes_nothing(train, model, tmp_path):
    (taken := tmp_path / "taken").write_text("a file")
    done = train(ROWS, "--report", taken)
    assert done.status == 1
    assert "taken" in done.err
    assert not contents(model)
