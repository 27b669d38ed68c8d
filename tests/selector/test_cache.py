import multiprocessing
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event
from unittest.mock import Mock

import pytest

from selector import ModelError, Selector, cache, choose
from selector.cache import MOST_MODELS, ModelCache


def test_the_model_that_was_used_longest_ago_is_freed(plain_model):
    models = ModelCache(Selector.load)
    folders = [str(plain_model(name=str(n))) for n in range(MOST_MODELS + 1)]
    loaded = [weakref.ref(models.get(folder)) for folder in folders[:-1]]
    models.get(folders[0])
    models.get(folders[-1])
    assert [at for at, model in enumerate(loaded) if model() is None] == [1]


def test_many_threads_share_one_load(example_model):
    models, together = ModelCache(Selector.load), Barrier(16)

    def get(_):
        together.wait()
        return models.get(str(example_model))

    with ThreadPoolExecutor(16) as pool:
        assert len(set(pool.map(get, range(16)))) == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_can_load_though_its_parent_was_loading():
    loading, done = Event(), Event()
    models = ModelCache(lambda folder: folder == "slow" and (loading.set(), done.wait()))
    with ThreadPoolExecutor() as pool:
        pool.submit(models.get, "slow")
        loading.wait()
        child = multiprocessing.get_context("fork").Process(target=models.get, args=["other"])
        child.start()
        done.set()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_a_model_that_cannot_be_reloaded_keeps_serving_until_it_is_mended(plain_model, caplog):
    folder = plain_model()
    choose("a", "b", "c", model=folder)
    (folder / "manifest.json").unlink()
    assert [choose("a", "b", "c", model=folder).text for _ in range(3)] == ["c"] * 3
    assert len(caplog.messages) == 1 and "still using" in caplog.text
    plain_model(ranking=["rbmt", "smt"])
    assert choose("a", "b", "c", model=folder).text == "b"
    with pytest.raises(ModelError):
        choose("a", "b", "c", model=folder / "never loaded")


def test_a_failed_reload_is_tried_again_only_after_a_while(plain_model, monkeypatch, caplog):
    monkeypatch.setattr(cache, "monotonic", clock := Mock(return_value=0))
    models = ModelCache(Mock(side_effect=["old", ModelError(), ModelError(), "new"]))
    models.get(folder := str(plain_model()))
    plain_model()
    for served in ("old", "old", "new"):
        assert [models.get(folder) for _ in range(3)] == [served] * 3
        clock.return_value += cache.RETRY_SECONDS
    assert len(caplog.messages) == 1
