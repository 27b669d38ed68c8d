"""A row's choice depends on neither its batch nor the interface."""

import json
import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selector import Selector
from selector.request import from_fields


@pytest.fixture(scope="module")
def alone(selector, odd_rows):
    return [selector.choose(*row) for row in odd_rows]


def test_any_batching_gives_the_same_choices(selector, odd_rows, alone):
    assert list(selector.choose_many(odd_rows)) == alone
    chance = random.Random(0)
    for size in (2, 7, 100, 600):
        picked = chance.sample(range(len(odd_rows)), size)
        requests = [from_fields(odd_rows[at], selector.engines) for at in picked]
        assert selector.answer(requests) == [alone[at] for at in picked]


def test_the_general_model_does_not_depend_on_batching_either(general, odd_rows):
    some = odd_rows[:400]
    assert list(general.choose_many(some)) == [general.choose(*row) for row in some]


@pytest.mark.parametrize("jobs", [1, 3])
def test_the_pipe_agrees_with_python(start, tsv, example_model, odd_rows, alone, jobs):
    process = start("--model", example_model, "--output", "jsonl", "--jobs", jobs)
    out, _ = process.communicate(tsv(odd_rows))
    fields = ("text", "engine", "confidence", "reason", "quality")
    answers = list(map(json.loads, out.split(b"\n")[:-1]))
    for answer, choice in zip(answers, alone, strict=True):
        assert [answer[name] for name in fields] == [getattr(choice, name) for name in fields]
        assert tuple(answer["faults"]) == choice.faults


@given(rows=st.lists(st.tuples(*[st.text(st.characters(), max_size=30)] * 3), max_size=4))
def test_any_text_gives_one_of_its_rows_candidates(selector, rows):
    for row, choice in zip(rows, selector.choose_many(rows), strict=True):
        assert choice == selector.choose(*row)
        assert choice.text == row[1 + selector.engines.index(choice.engine)]
        assert 0 <= choice.confidence <= 1


def test_threads_share_a_selector(example_model, odd_rows, alone):
    fresh = Selector.load(example_model)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda row: fresh.choose(*row), odd_rows[:500])) == alone[:500]


def test_a_pickled_selector_keeps_its_model_and_options(example_model, odd_rows):
    original = Selector.load(example_model, strip_marks=True, explore=0.3, explain=True)
    copy, some = pickle.loads(pickle.dumps(original)), odd_rows[:100]
    assert list(copy.choose_many(some)) == list(original.choose_many(some))


FORKING = """
import multiprocessing, pickle, sys
selector, rows = pickle.load(sys.stdin.buffer)
selector.choose(*rows[0])
def choose(row):
    return selector.choose(*row)
with multiprocessing.get_context("fork").Pool(2) as pool:
    pickle.dump(pool.map(choose, rows), sys.stdout.buffer)
"""


def test_a_selector_that_was_in_use_works_after_fork(selector, odd_rows, alone):
    sent = pickle.dumps((selector, odd_rows[:100]))
    out = subprocess.check_output([sys.executable, "-c", FORKING], input=sent, timeout=60)
    assert pickle.loads(out) == alone[:100]


def test_the_dask_recipe_agrees_with_one_process(
    recipe, tmp_path, tsv, example_model, odd_rows, alone
):
    pytest.importorskip("distributed")
    (tmp_path / "recipe.py").write_text(recipe("python.md", "Dask"))
    (tmp_path / "rows.tsv").write_bytes(tsv(odd_rows))
    environment = os.environ | {"SELECTOR_MODEL": str(example_model), "PYTHONUTF8": "1"}
    out = subprocess.check_output(
        [sys.executable, "recipe.py", "rows.tsv"], cwd=tmp_path, env=environment, timeout=180
    )
    assert out == tsv((c.engine, str(c.confidence), c.text) for c in alone)
