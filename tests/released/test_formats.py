"""Models and logs as each format version wrote them. Every later release must open them, whole.

Never regenerate these files. A new format gets a new folder beside them.
"""

import json
import shutil
from pathlib import Path

import pytest

from selector import Selector
from selector.model.manifest import NAME
from selector.model.summary import describe
from training.commands.cli import WORSE, main
from training.corpus.decisions import Decisions
from training.corpus.likeness import text_key

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples/syllabus.tsv"
FOLDERS = sorted(HERE.glob("format-*"))
MODELS = sorted(path.parent for path in HERE.rglob("choices.jsonl"))
every_model = pytest.mark.parametrize("stored", MODELS, ids=lambda at: str(at.relative_to(HERE)))


def read(path):
    return list(map(json.loads, path.read_bytes().splitlines()))


def assert_chooses_as_it_did(model, stored):
    """On the rows that no check decides. The checks are the runtime's, and may get better."""
    rows = read(stored / "choices.jsonl")
    pairs = zip(rows, Selector.load(model).choose_many(rows), strict=True)
    kept = [(row, choice) for row, choice in pairs if not any(choice.candidate_faults)]
    assert len(kept) > len(rows) / 2
    for row, choice in kept:
        assert (choice.engine, choice.reason) == (row["engine"], row["reason"])
        assert choice.confidence == pytest.approx(row["confidence"], abs=0.005)
        assert choice.quality == pytest.approx(row.get("quality"), abs=0.005)


@every_model
def test_a_stored_model_chooses_as_it_did(stored):
    assert_chooses_as_it_did(stored / "model", stored)


@every_model
def test_a_stored_model_has_the_checks_and_can_be_described_and_explained(stored):
    selector, source = Selector.load(stored / "model", explain=True), "Läs kapitel 15."
    assert selector.choose(source, "Read chapter 15.", "Read chapter 51.").reason == "rule:number"
    choice = selector.choose(source, "Read chapter 15.", "Read the kapitel 15.")
    assert bool(choice.explanation) == (choice.reason == "model")
    assert "sv to en" in describe(selector.manifest)


def test_a_two_stage_model_serves_with_its_last_stage(tmp_path):
    stored, cheap = HERE / "format-1", HERE / "format-1/paper/model"
    for folder in (cheap, stored / "model"):
        shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    first, last = (json.loads((folder / NAME).read_bytes()) for folder in (cheap, tmp_path))
    files = {name.replace("-0.", "-1."): file for name, file in last["files"].items()}
    stages = [first["stages"][0] | {"settles": 0.1}, *last["stages"]]
    both = last | {"stages": stages, "files": first["files"] | files}
    (tmp_path / NAME).write_text(json.dumps(both))
    assert_chooses_as_it_did(tmp_path, stored)


@every_model
@pytest.mark.usefixtures("one_fold")
def test_a_stored_model_can_be_evaluated_retrained_and_rolled_back_to(stored, tmp_path, capsys):
    model, data = shutil.copytree(stored / "model", tmp_path / "model"), tmp_path / "rows.tsv"
    data.write_bytes(b"".join(EXAMPLE.read_bytes().splitlines(keepends=True)[:201]))
    before = Selector.load(model).manifest
    assert main(["evaluate", "--model", str(model), "--data", str(data)]) == 0
    assert "selector" in capsys.readouterr().out
    retrain = ["train", "--model", str(model), "--data", str(data)]
    if (status := main(retrain)) == WORSE:  # On so few rows, either model may be the better.
        status = main([*retrain, "--force"])
    assert status == 0
    after = Selector.load(model).manifest
    assert after.identity != before.identity
    assert all(after.settings[name] == before.settings[name] for name in ("preset", "features"))
    assert main(["rollback", "--model", str(model)]) == 0
    assert Selector.load(model).manifest == before
    assert_chooses_as_it_did(model, stored)


def test_a_previous_model_of_an_earlier_format_can_be_rolled_back_to(tmp_path):
    stored = HERE / "format-1"
    model = shutil.copytree(stored / "model", tmp_path / "model")
    (model / NAME).rename(model / "previous.json")
    shutil.copytree(stored / "paper/model", model, dirs_exist_ok=True)
    for now_in_use in (stored, stored / "paper"):
        assert main(["rollback", "--model", str(model)]) == 0
        assert_chooses_as_it_did(model, now_in_use)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_log_gives_back_every_decision(folder):
    entries, engines = read(folder / "decisions.jsonl"), ("rbmt", "smt")
    wanted = {text_key(entry["source"]) for entry in entries}
    decisions = Decisions([folder / "decisions.jsonl"], engines, wanted)
    assert decisions.unreadable == 0
    for entry in entries:
        found = decisions.behind(entry["source"], "")
        assert (engines[found.shown], found.propensity) == (entry["shown"], entry["propensity"])
        assert list(found.request.candidates) == list(entry["candidates"].values())
