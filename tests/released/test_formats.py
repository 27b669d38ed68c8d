"""Models and logs as each format version wrote them. Every later release must open them, whole.

Never regenerate these files. A new format gets a new folder beside them.
"""

import json
from pathlib import Path

import pytest

from selector import Selector
from training.corpus.decisions import Decisions
from training.corpus.keys import text_key

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))


def logged(folder):
    return list(map(json.loads, (folder / "decisions.jsonl").read_bytes().splitlines()))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_model_chooses_as_it_did(folder):
    rows = list(map(json.loads, (folder / "choices.jsonl").read_bytes().splitlines()))
    choices = list(Selector.load(folder / "model").choose_many(rows))
    assert [each.engine for each in choices] == [row["engine"] for row in rows]
    assert [each.confidence for each in choices] == pytest.approx(
        [row["confidence"] for row in rows], abs=0.005
    )


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_log_gives_back_every_decision(folder):
    entries, engines = logged(folder), ("rbmt", "smt")
    wanted = {text_key(entry["source"]) for entry in entries}
    decisions = Decisions([folder / "decisions.jsonl"], engines, wanted)
    assert decisions.unreadable == 0
    for entry in entries:
        found = decisions.behind(entry["source"], "")
        assert (engines[found.shown], found.propensity) == (entry["shown"], entry["propensity"])
        assert list(found.request.candidates) == list(entry["candidates"].values())
