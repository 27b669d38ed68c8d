"""Engines as functions, which are called only when they are needed."""

import json
import subprocess
import sys

import pytest

from selector import DataError, Selector, choose
from selector.model import general

SOURCE = "Kursen ges på engelska."
POOR, GOOD = "The course is given in English.", "The course is taught in English."


def load(engines="nmt,llm", **options):
    return Selector.load(engines=engines, source_lang="sv", target_lang="en", **options)


def says(text):
    return lambda source: text if source == SOURCE else "?"


def down(_):
    raise TimeoutError("no answer")


def never(_):
    pytest.fail("an engine was called that was not needed")


@pytest.mark.parametrize("first", [POOR, says(POOR)])
@pytest.mark.parametrize("skip", ["", "empty"])
def test_a_sound_output_is_enough(first, skip):
    choice = load(skip_checks=skip, explore=0.99).choose(SOURCE, nmt=first, llm=never)
    assert (choice.text, choice.asked, choice.reason) == (POOR, ("nmt",), "rule:alone")
    assert (choice.candidate_faults, choice.propensity) == (((), ()), 1)


@pytest.mark.parametrize("first", [says(SOURCE), says(""), says(None), down, ""])
def test_a_fault_asks_the_next_engine_and_no_further(first):
    choice = load("a,b,c").choose(SOURCE, first, says(GOOD), never)
    assert (choice.text, choice.asked) == (GOOD, ("a", "b"))


def test_a_doubtful_output_asks_the_next_engine_and_may_still_win(qe_folder):
    assert load(qe=qe_folder, ask_below=0.8).choose(SOURCE, says(POOR), never).quality == 0.8
    selector = load(qe=qe_folder, ask_below=0.85)
    assert selector.choose(SOURCE, says(POOR), says(GOOD)).engine == "llm"
    for second in (down, says("The course is given given in English.")):
        choice = selector.choose(SOURCE, says(POOR), second)
        assert (choice.engine, choice.asked, choice.quality) == ("nmt", ("nmt", "llm"), 0.8)


def test_without_a_quality_the_next_engine_is_asked(nothing_said, plain_model, caplog):
    selector = Selector.load(plain_model(), ask_below=0.5)
    assert selector.choose(SOURCE, POOR, says(GOOD)).text == GOOD
    assert "ask_below needs a quality" in caplog.text


def test_a_failure_is_a_warning_unless_all_fail(caplog):
    assert choose(SOURCE, down, says(GOOD)).failed == ("rbmt",)
    assert "rbmt failed (TimeoutError: no answer)" in caplog.text
    with pytest.raises(TimeoutError):
        choose(SOURCE, down, down)
    with pytest.raises(DataError, match="expected text for rbmt"):
        choose(SOURCE, says([GOOD]), never)


def test_a_trained_model_asks_in_the_callers_order(example_model):
    def ask(below, second):
        selector = Selector.load(example_model, engines="smt,rbmt", ask_below=below)
        return selector.choose(SOURCE, smt=says(GOOD), rbmt=second)

    assert ask(None, never).asked == ("smt",)
    assert ask(1.1, says(POOR)).asked == ("smt", "rbmt")


def test_many_rows_call_no_engine_ahead():
    rows = [(SOURCE, POOR, GOOD)] * 4 + [{"source": SOURCE, "nmt": says(POOR), "llm": never}]
    choices = load().choose_many([*rows, (SOURCE, never, never)])
    assert [len(next(choices).asked) for _ in rows] == [2, 2, 2, 2, 1]


def test_the_log_tells_not_asked_from_failed(tmp_path):
    selector = load(log=tmp_path / "log")
    selector.choose(SOURCE, says(POOR), never)
    selector.choose(SOURCE, down, says(GOOD))
    spared, failed = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert (spared["candidates"], spared["not_asked"]) == ({"nmt": POOR}, ["llm"])
    assert (failed["candidates"], failed["failed"]) == ({"nmt": "", "llm": GOOD}, ["nmt"])
    assert "failed" not in spared and "not_asked" not in failed and not spared["faults"]


@pytest.mark.parametrize("spared", [["nmt", "llm"], ["other"], 3, [["llm"]]])
def test_a_row_spares_some_of_its_engines_and_no_others(spared):
    with pytest.raises(DataError, match="row 1: not_asked takes some"):
        next(load().choose_many([{"source": SOURCE, "nmt": POOR, "not_asked": spared}]))


def test_the_only_engine_that_can_be_asked_raises():
    with pytest.raises(TimeoutError):
        next(load().choose_many([{"source": SOURCE, "nmt": down, "not_asked": "llm"}]))


def test_the_recipe_with_two_pipes_agrees_with_python(recipe, pipe, qe_folder):
    texts = POOR, GOOD, SOURCE
    flags = "--qe", qe_folder, "--input", "jsonl", "--output", "jsonl", "--engines"
    data = "\n".join(json.dumps({"source": SOURCE, "nmt": text}) for text in texts).encode()
    judged = pipe(data, *flags, "nmt", model=general.FOLDER).out
    script = f"ask_llm = lambda _: {GOOD!r}\n{recipe('quality.md', 'With two pipes')}"
    asked = subprocess.check_output([sys.executable, "-c", script], input=judged)
    done = pipe(asked, *flags, "nmt,llm", model=general.FOLDER)

    selector = Selector.load(engines="nmt,llm", qe=qe_folder, ask_below=0.85)
    expected = [selector.choose(SOURCE, text, says(GOOD)) for text in texts]
    found = [(row["engine"], row["reason"]) for row in map(json.loads, done.lines)]
    assert found == [(each.engine, each.reason) for each in expected]
    assert found[1] == ("nmt", "rule:alone") and "empty" not in done.err
