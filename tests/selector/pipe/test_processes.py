"""The command as one process among others: waiting callers, signals, workers and FIFOs."""

import os
import resource
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

PATIENCE = 60  # Seconds. Only a deadlock takes this long.
with_and_without_workers = pytest.mark.parametrize("jobs", [1, 2])


@pytest.fixture(autouse=True)
def interruptible():
    """A shell starts background jobs with Ctrl-C ignored, and their children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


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
    (tmp_path / "rows").write_bytes((b"a\tb\t" + b"c".ljust(200) + b"\n") * 5000)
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
    (tmp_path / "rows").write_bytes((b"a\tb\t" + b"c".ljust(999) + b"\n") * 500)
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


def workers(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    if not children.exists():
        pytest.skip("needs Linux's list of a process's children")
    return list(map(int, children.read_text().split()))


@pytest.mark.parametrize("which", [0, 1])
def test_a_worker_that_is_killed_while_idle_ends_the_run(start, plain_model, which):
    process = start("--model", plain_model(), "--jobs", 2)
    ask(process, b"a\tb\tc\n")
    os.kill(workers(process)[which], signal.SIGKILL)
    assert process.wait(PATIENCE) == 1
    assert process.stderr.read().startswith(b"selector: a worker was killed")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, 1), (signal.SIGSTOP, 130)])
def test_a_worker_that_halts_in_the_middle_of_its_answer_hangs_nothing(
    start, plain_model, tmp_path, sent, status
):
    # Each answer is larger than a connection holds, and nobody reads the output yet.
    (tmp_path / "rows").write_bytes((b"a\tb\t" + b"\1" * 999 + b"\n") * 2000)
    process = start("--model", plain_model(), "--jobs", 2, "--output", "jsonl", tmp_path / "rows")
    assert select.select([process.stdout], [], [], PATIENCE)[0]
    for worker in workers(process):
        while Path(f"/proc/{worker}/stat").read_text().rpartition(") ")[2][0] != "S":
            time.sleep(0.01)
        os.kill(worker, sent)
    if sent == signal.SIGSTOP:
        process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == status and b"Traceback" not in err
    assert (b"worker was killed" in err) == (status == 1)


def test_ctrl_c_during_the_imports_ends_it_quietly():
    script = """if True:
        import os, runpy, sys
        sys.addaudithook(lambda e, a: e == "import" and a[0] == "numpy" and os.kill(os.getpid(), 2))
        runpy.run_module("selector", run_name="__main__")
    """
    done = subprocess.run([sys.executable, "-c", script], input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


@with_and_without_workers
@pytest.mark.parametrize("closed", [False, True], ids=["reader gone", "closed"])
def test_messages_that_nobody_takes_change_no_row(start, plain_model, jobs, closed):
    options = {"preexec_fn": lambda: os.close(2)} if closed else {}
    reader, writer = os.pipe()
    os.close(reader)
    model = plain_model(notice="A notice.")
    process = start("--model", model, "--keep-going", "--jobs", jobs, stderr=writer, **options)
    os.close(writer)
    out, _ = process.communicate((b"bad\n" + b"a".ljust(200) + b"\tb\tc\n") * 1000, PATIENCE)
    assert (process.returncode, out) == (1, b"\nc\n" * 1000)


def test_a_full_temporary_folder_is_named(start, plain_model, tmp_path):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    os.mkfifo(slow := tmp_path / "slow")
    process = start("--model", plain_model(), "-", slow, slow, preexec_fn=little_room)
    _, err = process.communicate(b"a\n" * 200_000, PATIENCE)
    assert process.returncode == 1 and b"standard input is ahead" in err and b"TMPDIR" in err


def test_workers_say_a_notice_once_between_them(start, plain_model):
    process = start("--model", plain_model(unknowns={"smt": "lists"}), "--jobs", 2)
    _, err = process.communicate((b"a\tb\t" + b"c".ljust(200) + b"\n") * 5000)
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
