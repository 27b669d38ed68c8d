"""The command as one process among others: waiting callers, signals, workers and FIFOs."""

import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

PATIENCE = 60  # Seconds. Only a deadlock takes this long.
with_and_without_workers = pytest.mark.parametrize("jobs", [1, 2])


def ask(process, row):
    process.stdin.write(row)
    assert select.select([process.stdout], [], [], PATIENCE)[0]
    return process.stdout.readline()


@with_and_without_workers
def test_a_waiting_caller_is_answered_and_ctrl_c_ends_quietly(start, plain_model, jobs):
    process = start("--model", plain_model(), "--jobs", jobs, process_group=0)
    assert ask(process, b"a\tb\tc\nd\te") == b"c\n"
    assert ask(process, b"\tf\n") == b"f\n"
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(PATIENCE) == 130
    assert process.stderr.read() == b""


@with_and_without_workers
def test_a_reader_that_leaves_early_ends_it_quietly(start, plain_model, tmp_path, jobs):
    (tmp_path / "rows").write_bytes((b"a\tb\t" + b"c" * 200 + b"\n") * 5000)
    process = start("--model", plain_model(), "--jobs", jobs, tmp_path / "rows")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


@with_and_without_workers
def test_a_bad_row_ends_it_though_the_input_stays_open(start, plain_model, jobs):
    process = start("--model", plain_model(), "--jobs", jobs)
    process.stdin.write(b"a\tb\tc\nbad\n")
    assert (process.wait(PATIENCE), process.stdout.read()) == (1, b"c\n")


def test_a_line_that_never_ends_is_refused(pipe):
    status, out, err = pipe("/dev/zero")
    assert (status, out) == (1, b"") and "line 1: the line is over the limit" in err


def test_a_non_blocking_output_loses_nothing(start, plain_model, tmp_path):
    (tmp_path / "rows").write_bytes((b"a\tb\t" + b"c" * 999 + b"\n") * 500)
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    process = start("--model", plain_model(), tmp_path / "rows", stdout=writer)
    os.close(writer)
    with os.fdopen(reader, "rb") as output:
        assert (len(output.read()), process.wait(PATIENCE)) == (500_000, 0)


def test_workers_do_not_outlive_a_killed_parent(start, plain_model):
    process = start("--model", plain_model(), "--jobs", 2)
    ask(process, b"a\tb\tc\n")
    process.kill()
    assert process.communicate(timeout=PATIENCE)[0] == b""  # They would hold the output open.


def test_a_killed_worker_is_an_error(start, plain_model):
    process = start("--model", plain_model(), "--jobs", 2)
    ask(process, b"a\tb\tc\n")
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    if not children.exists():
        pytest.skip("needs Linux's list of a process's children")
    os.kill(int(children.read_text().split()[0]), signal.SIGKILL)
    out, err = process.communicate(b"a\tb\tc\n" * 100_000, PATIENCE)
    assert process.returncode == 1 and b"worker was killed" in err and b"Traceback" not in err
    assert out == b"c\n" * out.count(b"\n")


def test_workers_say_a_notice_once_between_them(start, plain_model):
    process = start("--model", plain_model(unknowns={"smt": "lists"}), "--jobs", 2)
    _, err = process.communicate((b"a\tb\t" + b"c" * 200 + b"\n") * 5000)
    assert err.count(b"\n") == 1 and err.startswith(b"selector: this model was trained with lists")


@pytest.fixture
def behind_engines(plain_model, tmp_path):
    """Feeds numbered lines to two engines and to the selector, all through FIFOs."""

    def run(rbmt, smt):
        script = f"""
            mkfifo source to-rbmt to-smt rbmt smt
            seq -f '%0100g' 3000 | (trap '' PIPE; tee to-rbmt to-smt) > source 2> /dev/null &
            ({rbmt}) > rbmt < to-rbmt &
            ({smt}) > smt < to-smt &
            exec '{sys.executable}' -m selector --model '{plain_model()}' source rbmt smt
        """
        done = subprocess.run(
            ["sh", "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE
        )
        return done.returncode, done.stdout.splitlines(), done.stderr

    return run


def translated(count):
    return [f"smt {number:0100}" for number in range(1, count + 1)]


def test_an_engine_that_reads_everything_before_it_answers_blocks_nobody(behind_engines):
    assert behind_engines("sort", "sed 's/^/smt /'") == (0, translated(3000), "")


@pytest.mark.parametrize(
    ("smt", "answered", "how"),
    [
        ("exit 1", 0, "has ended"),
        ("sed 's/^/smt /; 1000q'", 1000, "has ended"),
        ("sed 's/^/smt /; 1000q'; printf 'half a li'", 1000, "breaks off"),
    ],
)
def test_a_dead_engine_stops_the_output_after_its_last_whole_line(
    behind_engines, smt, answered, how
):
    status, lines, err = behind_engines("cat", smt)
    assert (status, lines) == (1, translated(answered))
    assert f"line {answered + 1}: smt {how}" in err
