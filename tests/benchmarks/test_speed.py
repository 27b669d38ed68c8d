import json
from itertools import islice
from pathlib import Path

import pytest

from benchmarks.commands import python
from benchmarks.rows import read, write
from benchmarks.speed.__main__ import main
from benchmarks.speed.bench import by_rate, by_time
from benchmarks.speed.meters import first_line_seconds, in_turns, peak_megabytes
from benchmarks.speed.text import endless, of_length, recombined
from selector.errors import SelectorError

COLUMNS = ["source", "rbmt", "smt", "reference"]
EXAMPLE = Path(__file__).parents[2] / "examples" / "syllabus.tsv"
ROWS = [{name: row[name] for name in COLUMNS} for row in read(EXAMPLE)]


def words(rows):
    return {word for row in rows for text in row.values() for word in text.split()}


@pytest.fixture
def sets(tmp_path, monkeypatch):
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")  # So that it is put back.
    entry = {"kind": "even", "pair": "sv-en", "engines": ["rbmt", "smt"]}
    (tmp_path / "index.json").write_text(json.dumps({"old": entry, "new": entry}))
    write(tmp_path / "old.tsv", ROWS[:80], COLUMNS)
    write(tmp_path / "new.tsv", ROWS[80:], COLUMNS)
    return [str(tmp_path), "--train-on", "old", "--presets", "fast"]


@pytest.mark.parametrize("length", ["short", "usual", "long"])
def test_no_row_repeats_and_new_words_keep_coming(length):
    rows = list(islice(of_length(length, endless(ROWS)), 2000))
    assert len({(row["source"], row["rbmt"], row["smt"]) for row in rows}) == 2000
    assert len(words(rows[1500:]) - words(rows[:1500])) > 500


def test_a_rare_word_is_respelled_alike_in_every_column_and_a_common_one_is_kept():
    rows = [{"source": "i (Lund)", "smt": "in (Lund)"}, {"source": "i 2", "smt": "in 2"}]
    assert list(islice(endless(rows), 4)) == [
        *rows,
        {"source": "i (Lbund)", "smt": "in (Lbund)"},
        {"source": "i (Lcund)", "smt": "in (Lcund)"},
    ]


def test_recombined_rows_are_new_and_stay_aligned():
    rows = [{"source": f"a{n} b{n}", "smt": f"A{n} B{n}"} for n in range(50)]
    mixed = list(recombined(iter(rows)))
    assert all(row["source"].upper() == row["smt"] for row in mixed)
    assert words(mixed) == words(rows) and sum(row in rows for row in mixed) < 5


def test_timers_take_turns_and_give_their_medians():
    readings = iter([1, 10, 9, 30, 2, 20]).__next__
    assert in_turns(3, readings, readings) == [2, 20]


def test_a_ratio_says_which_way_it_goes():
    assert by_rate("", "", 100, 1, "peer", 2)[2:] == (
        "100 rows/s",
        "peer: 50 rows/s",
        "2.00× its speed",
    )
    assert by_time("", "", 1, "peer", 2).ratio == "0.50× its time"


def test_a_peak_is_the_commands_own_and_not_its_parents():
    idle, busy = (peak_megabytes(python("-c", f"b'x' * {size}")) for size in (1, 100 * 2**20))
    assert idle < 50 and 100 < busy < 150


@pytest.mark.parametrize("meter", [peak_megabytes, first_line_seconds])
def test_a_command_that_fails_gives_no_figure(meter):
    with pytest.raises(SelectorError):
        meter(python("-c", "raise SystemExit(1)"))


def test_a_trial_run_prints_a_line_for_each_measurement(sets, capsys):
    trial = ["--only", "real,many,choose,anneal", "--runs", "1", "--scale", "0.001"]
    assert main([*sets, "--time-on", "new", *trial]) == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("| ")][1:]
    measures = [line.split("|")[1].strip() for line in lines]
    assert measures[:2] == ["Pipe, whole process", "Pipe, less its start"]
    assert measures[2:] == ["`choose_many`"] * 6 + ["One `choose` call"] * 3 + ["Annealing"]


def test_text_that_the_model_has_seen_is_refused(sets, capsys):
    assert main([*sets, "--time-on", "old"]) == 1
    assert "only the text of old" in capsys.readouterr().err
