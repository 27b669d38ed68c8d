"""`quality` holds for rows unlike those of training, and is null where it foretells nothing."""

import json
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

from benchmarks.rows import read
from selector import Selector
from tests.training.made_up import ENGINES, make_rows
from training.commands.train import Job, train
from training.targets.edits import count_edits
from training.targets.metrics import ter

ROWS = read(Path(__file__).parents[2] / "examples" / "syllabus.tsv")
UNSEEN = ROWS[2::3]
NEAR = 0.08  # By chance alone, the mean of so few rows is off by about 0.03.
WORDS = ter("en").words


@pytest.fixture(scope="module")
def selector(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quality")
    rows = [row for at, row in enumerate(ROWS) if at % 3 < 2]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    given = {"source_lang": "sv", "target_lang": "en"}
    train(Job([folder / "rows.jsonl"], folder / "model"), given)
    return Selector.load(folder / "model")


def bias(selector, rows):
    errors = []
    for row, choice in zip(rows, selector.choose_many(rows), strict=True):
        wanted = WORDS(row["reference"])
        kept = max(0, 1 - count_edits(WORDS(choice.text), wanted) / len(wanted))
        errors.append(choice.quality - kept)
    return fmean(errors)


def test_it_is_as_right_for_paragraphs_as_for_their_sentences(selector):
    runs = [UNSEEN[at : at + 10] for at in range(len(UNSEEN) - 10)]
    rows = [{name: " ".join(row[name] for row in run) for name in run[0]} for run in runs]
    assert abs(bias(selector, UNSEEN)) < NEAR
    assert abs(bias(selector, rows)) < NEAR


def test_it_does_not_depend_on_how_the_other_engine_failed(selector):
    down = [row | {"rbmt": ""} for row in UNSEEN]
    assert abs(bias(selector, down)) < NEAR
    looping = selector.choose_many(row | {"rbmt": "the same " * 30} for row in UNSEEN)
    pairs = zip(selector.choose_many(down), looping, strict=True)
    same = [a.quality == b.quality for a, b in pairs if not (a.faults or b.faults)]
    assert len(same) > 50 and all(same)


def test_a_fragment_gets_far_less_than_the_whole_translation(selector):
    for row in (each for each in UNSEEN if len(each["source"].split()) > 8):
        whole, fragment = (selector.choose(row["source"], "", t) for t in (row["smt"], "The"))
        assert fragment.quality <= min(0.15, whole.quality / 2)


@pytest.mark.parametrize("lead", [0, 30])
def test_it_is_null_if_it_tells_no_more_than_the_engines_name(one_fold, train, model, lead):
    noise = np.random.default_rng(0).normal(50, 10, (200, 2)) + np.array([0, lead])
    rows = [
        row | {f"{e}_score": score for e, score in zip(ENGINES, scores, strict=True)}
        for row, scores in zip(make_rows(200), noise, strict=True)
    ]
    assert "foretold nothing" in train(rows).out
    assert {each.quality for each in Selector.load(model).choose_many(rows)} == {None}
    assert not json.loads((model.parent / "model-report/report.json").read_bytes())["thresholds"]
