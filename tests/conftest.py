import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from threadpoolctl import threadpool_limits

from training.commands.train import Job, train
from training.evaluation import cross_validation

settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")
threadpool_limits(1)  # The workers fill the cores, where threads that wait for each other crawl.


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A temporary folder that all the workers of pytest-xdist see."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session", autouse=True)
def clean_environment(shared_folder: Path) -> Iterator[None]:
    """Keeps the tests away from the developer's own model and cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SELECTOR_MODEL", raising=False)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Or each subprocess compiles anew.
        if "SELECTOR_CACHE" not in os.environ:
            patch.setenv("SELECTOR_CACHE", str(shared_folder / "cache"))
        yield


@pytest.fixture(scope="session")
def example_model(shared_folder: Path) -> Path:
    """A Swedish to English model, trained once on the example. Copy it before changing it."""
    folder = shared_folder / "example-model"
    with FileLock(shared_folder / "example-model.lock"):
        if not (folder / "manifest.json").exists():
            data = Path(__file__).parents[1] / "examples" / "syllabus.tsv"
            train(Job([data], folder), {"source_lang": "sv", "target_lang": "en"})
    return folder


@pytest.fixture
def one_fold(monkeypatch):
    """Cross-validate as with plenty of data, which takes a third of the time."""
    monkeypatch.setattr(cross_validation, "_PLENTY", 1)


@pytest.fixture
def qe_folder(tmp_path):
    """A quality model that counts 5 error points for each "given", and 1 for each "taught"."""
    import json

    import onnx
    from tokenizers import Tokenizer, models, pre_tokenizers

    from selector.pretrained import quality

    (folder := tmp_path / "qe").mkdir()
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "given": 1, "taught": 2}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / quality.TOKENIZER))
    graph = """<ir_version: 9, opset_import: ["" : 20]>
        qe (int64[n] ids) => (float[1] errors) <float[3] costs = {0, 5, 1}> {
            each = Gather(costs, ids)
            errors = ReduceSum(each)
        }"""
    onnx.save(onnx.parser.parse_model(graph), folder / quality.GRAPH)
    (folder / quality.WEIGHTS).touch()
    card = quality.Card("words", "32 bits", quality.digests(folder), [("a", "given", 5)])
    (folder / quality.CARD).write_text(json.dumps(vars(card)))
    return folder
