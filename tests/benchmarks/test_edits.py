import json
from pathlib import Path

from benchmarks import edits
from benchmarks.rows import read
from benchmarks.sets import BenchmarkSet

EXAMPLE = Path(__file__).parents[2] / "examples" / "syllabus.tsv"


def test_a_round_trains_on_edits_of_what_was_shown_and_never_on_a_reference(tmp_path, monkeypatch):
    quick, command = ("--features", "unknowns", "--sweeps", "2"), edits.training
    monkeypatch.setattr(edits, "training", lambda *words: command(*words, *quick))
    rows = [
        {**row, "smt": row["reference"], "smt_edited": row["reference"], "rbmt_edited": row["rbmt"]}
        for row in read(EXAMPLE)[:200]
    ]
    task = BenchmarkSet("syllabus", "edits", "sv", "en", ("rbmt", "smt"), EXAMPLE)
    start, after = edits.play(task, rows, rounds=1, explore=0.3, scratch=tmp_path)

    assert (start.stronger, start.post_edits, after.post_edits) == ("smt", 80, 160)
    assert start.share < 0.5 and start.gain.high < 0
    assert {row["edited_from"] for row in read(tmp_path / "0.tsv")} == {"rbmt"}
    log = [json.loads(line) for line in (tmp_path / "log.jsonl").read_bytes().splitlines()]
    assert "explore" in {entry["reason"] for entry in log}
    assert read(tmp_path / "1.tsv") == [
        {"source": row["source"], "post_edit": row[f"{entry['shown']}_edited"]}
        for row, entry in zip(rows[80:160], log, strict=True)
    ]
    assert len(edits.table([start, after]).splitlines()) == 4


def test_a_folder_without_post_edits_is_called_so(tmp_path, capsys):
    (tmp_path / "index.json").write_text("{}")
    assert edits.main([str(tmp_path)]) == 1
    assert "no set of kind `edits`, such as qt21-en-de" in capsys.readouterr().err
