import itertools
import json
import stat
from datetime import datetime
from pathlib import Path
from uuid import UUID

import numpy as np
import pytest

from selector import DataError, Selector


@pytest.fixture
def log(tmp_path):
    return tmp_path / "decisions.jsonl"


def read(log):
    return [json.loads(line) for line in log.read_bytes().split(b"\n") if line]


def test_an_entry_has_the_whole_decision_and_only_its_owner_can_read_it(plain_model, log):
    selector = Selector.load(plain_model(), log=log, strip_marks=True)
    selector.choose("på\n\ud83d", "b", "*c", unknowns={"rbmt": "x y"})
    (entry,) = read(log)
    assert datetime.fromisoformat(entry.pop("time")).tzinfo
    assert entry == {
        "format": 1,
        "model": "0" * 12,
        "source": "på\n\ud83d",
        "candidates": {"rbmt": "b", "smt": "*c"},
        "unknowns": {"rbmt": ["x", "y"]},
        "signals": {},
        "faults": {"rbmt": ["layout"], "smt": ["layout"]},
        "shown": "smt",
        "confidence": 0.5,
        "quality": None,
        "propensity": 1.0,
        "reason": "rule:best-engine",
    }
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_a_rows_id_is_logged_if_it_has_one(pipe, plain_model, log):
    pipe(b"ID\tsource\trbmt\tsmt\n07\ta\tb\tc\n\ta\tb\tc\n", "--header", "--log", log)
    ids = [0, np.int64(7), UUID(int=0), None, np.nan]
    rows = [{"id": each, "source": "a", "rbmt": "b", "smt": "c"} for each in ids]
    list(Selector.load(plain_model(), log=log).choose_many(rows))
    logged = [entry.get("id", "-") for entry in read(log)]
    assert logged == ["07", "-", 0, 7, str(ids[2]), "-", "-"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_full_log_disk_is_said_once_and_stops_no_row(start, plain_model, jobs):
    process = start("--model", plain_model(), "--log", "/dev/full", "--jobs", jobs)
    out, err = process.communicate((b"a\tb".ljust(200) + b"\tc\n") * 2000)
    assert (process.returncode, out) == (1, b"c\n" * 2000)
    assert err.count(b"\n") == 1 and b"cannot append to the log" in err


def test_python_warns_of_a_failing_log_and_takes_it_up_again(plain_model, log, caplog):
    selector = Selector.load(plain_model(), log=log)
    log.unlink()
    log.mkdir()
    assert [selector.choose("lost", "b", "c").text for _ in range(2)] == ["c", "c"]
    log.rmdir()
    selector.choose("kept", "b", "c")
    assert len(caplog.messages) == 1 and [entry["source"] for entry in read(log)] == ["kept"]


def test_processes_can_share_a_log(start, plain_model, tmp_path, tsv, log):
    model, sources = plain_model(), [[f"{own} {n}" for n in range(2000)] for own in "abc"]
    for at, own in enumerate(sources):
        (tmp_path / str(at)).write_bytes(
            tsv((source, source.ljust(200), f"{source}.") for source in own)
        )
    processes = [start("--model", model, "--log", log, tmp_path / str(at)) for at in range(3)]
    assert [process.communicate()[1] for process in processes] == [b""] * 3
    assert sorted((entry["source"] for entry in read(log)), key=lambda source: source[0]) == [
        *itertools.chain(*sources)
    ]


def test_half_a_line_from_a_killed_writer_spoils_no_other(plain_model, log):
    log.write_bytes(b'{"format": 1, "sou')
    Selector.load(plain_model(), log=log).choose("a", "b", "c")
    half, whole = log.read_bytes().splitlines()
    assert half == b'{"format": 1, "sou' and json.loads(whole)["source"] == "a"


def test_a_log_can_be_rotated(plain_model, log):
    selector = Selector.load(plain_model(), log=log)
    selector.choose("before", "b", "c")
    old = log.rename(log.with_suffix(".1"))
    selector.choose("after", "b", "c")
    assert [entry["source"] for entry in read(old) + read(log)] == ["before", "after"]


def test_an_unwritable_log_is_refused_before_any_row(pipe, plain_model, tmp_path):
    status, out, err = pipe(b"a\tb\tc\n", "--log", tmp_path / "no" / "log")
    assert (status, out) == (1, b"") and "no/log" in err
    with pytest.raises(DataError, match="cannot append to the log"):
        Selector.load(plain_model(), log=tmp_path)


def test_rows_that_python_only_read_ahead_are_not_logged(plain_model, log):
    choices = Selector.load(plain_model(), log=log).choose_many([("a", "b", "c")] * 100)
    assert len(list(itertools.islice(choices, 9))) == len(read(log)) == 9


@pytest.mark.parametrize(("flags", "logged"), [([], ["0"]), (["--keep-going"], ["0", "2"])])
def test_a_row_that_could_not_be_written_is_not_logged(pipe, log, flags, logged):
    rows = [{"source": str(n), "rbmt": "", "smt": t} for n, t in enumerate(["a", "b\nc", "d"])]
    pipe("\n".join(map(json.dumps, rows)).encode(), "--input", "jsonl", "--log", log, *flags)
    assert [entry["source"] for entry in read(log)] == logged


def test_workers_log_nothing_past_a_bad_row(start, plain_model, tmp_path, log):
    good = (b"a\tb\t" + b"c".ljust(200) + b"\n") * 1000
    (tmp_path / "rows").write_bytes(good + b"bad\n" + good * 4)
    process = start("--model", plain_model(), "--jobs", 2, "--log", log, tmp_path / "rows")
    assert process.communicate()[0].count(b"\n") == len(read(log)) == 1000


def test_nothing_is_logged_for_a_reader_that_has_left(start, plain_model, log):
    process = start("--model", plain_model(), "--log", log)
    process.stdout.close()
    process.stdin.write(b"a\tb\tc\n")
    assert (process.wait(60), read(log)) == (0, [])
