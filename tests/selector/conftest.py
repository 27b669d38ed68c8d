import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from selector import Selector, notices
from selector.cli import main
from selector.model.manifest import Manifest

ROOT = Path(__file__).parents[2]


class Result(NamedTuple):
    status: int
    out: bytes
    err: str

    @property
    def lines(self):
        assert self.out.endswith(b"\n") or not self.out
        return self.out.decode().split("\n")[:-1]


@pytest.fixture(scope="session")
def rows():
    """The example's source, rbmt and smt."""
    lines = (ROOT / "examples/syllabus.tsv").read_text(encoding="utf-8").splitlines()
    return [tuple(line.split("\t")[1:4]) for line in lines[1:]]


@pytest.fixture(scope="session")
def odd_rows(rows):
    """The example's rows, shuffled, and with what the rules and the cleaning act on."""
    chance = random.Random(0)
    scraps = ["", " ", "\r", "\u2028", "\x00", "*kurs", "UNKtenta", "&apos;", "<b>", "{0}", "7,5"]

    def vary(text, row):
        return chance.choice([text, text, text + chance.choice(scraps) + ".", "", *row])

    return [(row[0], vary(row[1], row), vary(row[2], row)) for row in chance.choices(rows, k=1100)]


@pytest.fixture(scope="session")
def selector(example_model):
    return Selector.load(example_model)


@pytest.fixture(scope="session")
def general():
    return Selector.load()


@pytest.fixture(scope="session")
def tsv():
    return lambda rows: "".join("\t".join(row) + "\n" for row in rows).encode()


@pytest.fixture
def plain_model(tmp_path):
    """Writes a model that always prefers its last engine, so that a test knows the answer."""

    def write(engines=("rbmt", "smt"), name="plain", **changes):
        fields = {
            "engines": list(engines),
            "source_lang": "sv",
            "target_lang": "en",
            "ranking": list(engines[::-1]),
            "win_rates": [0.5] * len(engines),
            "fingerprint": "0" * 64,
        }
        (tmp_path / name).mkdir(exist_ok=True)
        draft = tmp_path / name / "draft"
        draft.write_text(Manifest(**fields | changes).to_json())
        return draft.replace(draft.with_name("manifest.json")).parent

    return write


@pytest.fixture
def nothing_said(monkeypatch):
    monkeypatch.setattr(notices, "_said", {})


@pytest.fixture
def pipe(tmp_path, capfdbinary, plain_model):
    """Runs the command in this process, which is quicker. Bytes become files."""

    def run(*args, model=None):
        argv = ["--model", str(model or plain_model())]
        for at, arg in enumerate(args):
            if isinstance(arg, bytes):
                (tmp_path / f"input-{at}").write_bytes(arg)
                arg = tmp_path / f"input-{at}"
            argv.append(str(arg))
        capfdbinary.readouterr()
        try:
            status = main(argv)
        except SystemExit as end:
            status = end.code
        out, err = capfdbinary.readouterr()
        return Result(status, out, err.decode())

    return run


@pytest.fixture
def start():
    """Starts the command as a process, with pipes on all its streams."""
    started = []

    def run(*args, **options):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "selector", *map(str, args)]
        started.append(subprocess.Popen(command, bufsize=0, cwd=ROOT, **streams | options))
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def recipe():
    """The first block of code under a heading in the docs."""

    def find(page, heading):
        section = (ROOT / "docs" / page).read_text(encoding="utf-8").split(f"\n## {heading}\n")[1]
        return section.split("```")[1].partition("\n")[2]

    return find
