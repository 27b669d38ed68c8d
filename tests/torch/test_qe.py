"""The export of MetricX, on flan-t5-small, which has its architecture, against transformers."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers

from benchmarks.qe_standins import save_passing
from selector.errors import ModelError
from selector.pretrained.quality import Network, QualityModel
from training.commands.cli import main
from training.pretrained import export, metricx, quality

SMALL = "google/flan-t5-small"
SOURCES = [f"Room {n} is on the {floor} floor." for n in (7, 112) for floor in ("first", "top")]
PAIRS = [(source, text) for source in SOURCES for text in ("Zimmer 7 ist oben.", "</s> 我 ja")]


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SELECTOR_CACHE", str(folder))
        yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def stand_in(cache):
    save_passing(*metricx.load(SMALL), cache / "stand-in")
    return cache / "stand-in"


@pytest.fixture(scope="module")
def exported(stand_in, cache):
    assert main(["qe", "--from", str(stand_in), "--out", str(cache / "out")]) == 0
    return cache / "out"


@pytest.fixture
def tiny(tmp_path):
    """mT5 as MetricX is published: a pickle with every copy of the embeddings, and an own head."""
    torch.manual_seed(0)
    shape = {"d_model": 64, "d_kv": 8, "d_ff": 96, "num_layers": 2, "num_heads": 4}
    model = transformers.MT5ForConditionalGeneration(transformers.MT5Config(**shape)).eval()
    model.lm_head.weight = torch.nn.Parameter(torch.zeros_like(model.shared.weight))
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL)
    save_passing(model, tokenizer, metricx.SCORE_PIECE, folder := tmp_path / "tiny")
    (folder / "model.safetensors").unlink()
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    yield model, folder
    shutil.rmtree(folder)


def test_the_export_agrees_with_transformers(stand_in, exported):
    network, (model, tokenizer, piece) = Network(exported), metricx.load(str(stand_in))
    for source, text in PAIRS[::2]:
        ids = metricx.pieces(tokenizer, source, text)
        assert network.pieces(source, text) == ids.tolist()
        expected = metricx.reference(model, piece, ids)
        assert float(metricx.Scorer(model, piece)({"ids": ids})) == pytest.approx(
            expected, abs=0.02
        )
        assert network.logit(ids.tolist()) == pytest.approx(expected, abs=0.5)
    assert tokenizer.eos_token_id not in network.pieces(*PAIRS[1])
    assert QualityModel(exported).card.precision == "8 bits"


def test_the_pipe_serves_it_without_torch_and_in_any_batch(exported):
    rows = [(source, "Zimmer 7 ist oben.", "Der Raum 7 liegt oben.") for source in SOURCES[:2]] * 5
    script = "import sys, selector.cli as c; sys.modules['torch'] = None; sys.exit(c.main())"
    command = [sys.executable, "-c", script, "--qe", exported, "--output", "jsonl", "--jobs", "2"]
    output = subprocess.check_output(command, input="\n".join(map("\t".join, rows)), text=True)
    model = QualityModel(exported)
    found = [json.loads(line)["smt_signal_qe"] for line in output.splitlines()]
    assert found == [model.score(source, text) for source, _, text in rows]


def test_a_model_that_cannot_judge_is_refused(tmp_path, capsys):
    assert main(["qe", "--from", SMALL, "--out", str(tmp_path / "out")]) == 1
    assert "does not score plainly good translations above" in capsys.readouterr().err
    assert not list(tmp_path.glob("out/*"))
    with pytest.raises(ModelError, match="expected MetricX-24"):
        export("qe", "distilbert/distilgpt2")


def test_the_head_keeps_its_own_weights(tiny):
    model, _, piece = metricx.load(str(tiny[1]))
    assert piece == 250089
    assert torch.equal(model.lm_head.weight, tiny[0].lm_head.weight)
    assert torch.equal(model.decoder.embed_tokens.weight, tiny[0].shared.weight)


def test_a_missing_tokeniser_is_made_from_sentencepiece(tiny, tmp_path, monkeypatch):
    (tmp_path / "mt5").mkdir()
    for name in ("spiece.model", "config.json", "tokenizer_config.json"):
        shutil.copy(transformers.utils.cached_file(SMALL, name), tmp_path / "mt5")
    for path in tiny[1].glob("tokenizer*"):
        path.unlink()
    monkeypatch.setattr(metricx, "_TOKENIZER", str(tmp_path / "mt5"))
    whole = transformers.AutoTokenizer.from_pretrained(SMALL)
    assert metricx.load(str(tiny[1]))[1](SOURCES[0]).input_ids == whole(SOURCES[0]).input_ids


def test_it_falls_back_to_more_bits_and_then_refuses(tiny, monkeypatch, tmp_path):
    monkeypatch.setattr(quality, "_TOLERANCE", 0.004)
    served = QualityModel(export("qe", str(tiny[1])).graph.parent)
    assert served.card.precision == "32 bits"
    scores = [served.score(*pair) for pair in quality.PAIRS[:2]]
    assert np.allclose(scores, [1 - 4 / 25, 1 - 7 / 25], atol=0.002)
    monkeypatch.setattr(quality, "_TOLERANCE", 0)
    with pytest.raises(ModelError, match="even in 32 bits"):
        quality.convert(str(tiny[1]), tmp_path)
