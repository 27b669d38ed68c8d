import logging
import shutil
from typing import NamedTuple

import pytest
from filelock import FileLock

from selector.checks import checker
from tests.training.made_up import make_rows, save
from training.commands.cli import main

# Enough to see a copied word, and quick.
QUICK = ("--source-lang", "sv", "--target-lang", "en", "--features", "unknowns", "--sweeps", "2")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def basic_checks(monkeypatch):
    """The other checks would rightly object that the made-up language is not English."""
    start, others = checker.Checker.__init__, {*checker.NAMES} - {"empty", "untranslated"}

    def basic(self, *languages, skip=(), **options):
        start(self, *languages, skip=others.union(skip), **options)

    monkeypatch.setattr(checker.Checker, "__init__", basic)


@pytest.fixture
def run(capsys, caplog, basic_checks):
    """`selector-train`, in this process."""

    def run(*arguments):
        caplog.clear()
        with caplog.at_level(logging.INFO, "training"):
            try:
                status = main(list(map(str, arguments)))
            except SystemExit as end:
                status = end.code
        out, err = capsys.readouterr()
        return Run(status, out, "\n".join([*caplog.messages, err]))

    return run


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model"


@pytest.fixture
def retrain(run, tmp_path, model):
    """Train `model` on some rows, with no other options than those given."""

    def retrain(rows, *options):
        return run("train", "--data", save(tmp_path / "rows.tsv", rows), "--model", model, *options)

    return retrain


@pytest.fixture
def train(retrain):
    """The same, from Swedish to English and with few features unless told otherwise."""
    return lambda rows, *options: retrain(rows, *QUICK, *options)


@pytest.fixture
def deployed(run, shared_folder, model):
    """As after `train(make_rows(80))`, which is run only once. Gives that run."""
    own = shared_folder / "deployed"
    with FileLock(shared_folder / "deployed.lock"):
        if not (own / "out").exists():
            own.mkdir(exist_ok=True)
            data = save(own / "rows.tsv", make_rows(80))
            (own / "out").write_text(
                run("train", "--data", data, "--model", own / "model", *QUICK).out
            )
    for name in "model", "model-report":
        shutil.copytree(own / name, model.with_name(name))
    return Run(0, (own / "out").read_text(), "")
