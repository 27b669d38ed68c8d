"""`--preset best` from training to serving, with small real models."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.peers import most_fluent, most_similar
from selector import Selector
from selector.pretrained import Adequacy, Fluency
from training.commands.train import Job, train

EXAMPLE = Path(__file__).parents[2] / "examples" / "syllabus.tsv"
FLUENCY = "distilbert/distilgpt2"
SETTINGS = {
    "source_lang": "sv",
    "target_lang": "en",
    "preset": "best",
    "fluency_model": FLUENCY,
    "adequacy_model": "sentence-transformers/all-MiniLM-L6-v2",
}


@pytest.fixture(scope="module")
def lines():
    return EXAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)


@pytest.fixture(scope="module")
def model(tmp_path_factory, lines):
    folder = tmp_path_factory.mktemp("best")
    (folder / "rows.tsv").write_text("".join(lines[:241]), encoding="utf-8")
    train(Job([folder / "rows.tsv"], folder / "model"), SETTINGS)
    return folder / "model"


def test_the_pretrained_models_feed_the_ngram_network(model):
    manifest = Selector.load(model).manifest
    assert {"fluency", "adequacy"} <= set(manifest.families)
    assert {f"sum_{name}" for name in (*Fluency.names, *Adequacy.names)} <= {
        *manifest.network.inputs
    }


def test_a_copy_serves_without_torch_or_the_cache_and_in_any_batch(model, lines, tmp_path):
    rows = [line.split("\t")[1:4] for line in lines[241:281]]
    script = (
        "import sys; from selector.cli import main; main(); "
        "assert not {'torch', 'transformers', 'sklearn', 'training'} & set(sys.modules)"
    )
    copy = shutil.copytree(model, tmp_path / "copy")
    done = subprocess.run(
        [sys.executable, "-c", script, "--model", copy, "--output", "tsv"],
        input="".join("\t".join(row) + "\n" for row in rows),
        env=os.environ | {"SELECTOR_CACHE": str(tmp_path / "cache")},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    selector = Selector.load(model)
    alone = [selector.choose(*row) for row in rows]
    assert done.stdout.splitlines() == [f"{c.engine}\t{c.confidence:.3f}\t{c}" for c in alone]
    assert not (tmp_path / "cache").exists()


def test_the_reranking_peer_prefers_fluent_text():
    rows = [("It is raining today.", "Today rains it is."), ("Dog the barks.", "The dog barks.")]
    assert most_fluent(rows, FLUENCY) == [0, 1]


def test_the_encoder_peer_prefers_the_sources_meaning():
    rain, dog = "It is raining today.", "The dog barks."
    rows = [("Det regnar i dag.", rain, dog), ("Hunden skäller.", rain, dog)]
    assert most_similar(rows, "sentence-transformers/LaBSE") == [0, 1]
