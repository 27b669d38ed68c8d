import logging
from typing import NamedTuple

import pytest

from tests.training.made_up import save
from training.commands.cli import main

# Enough to see a copied word, and quick.
QUICK = ("--source-lang", "sv", "--target-lang", "en", "--features", "unknowns", "--sweeps", "2")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, caplog):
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
