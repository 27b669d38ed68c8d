"""`faults`, `reason` and `quality`, from every kind of model, and what the pipe says of faults."""

import json
import os
import shutil
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import pytest

from selector import DataError, Selector
from selector.model.general import FOLDER as GENERAL
from selector.model.manifest import NAME, read_manifest

SOURCE, GOOD = "Kursen ger 15 poäng.", "The course gives 15 credits."
OTHER, WRONG_NUMBER = "The module gives 15 credits.", "The course gives 51 credits."


@pytest.fixture(scope="module")
def one_engine(example_model, tmp_path_factory):
    """The example's model, as training leaves it when choosing does not pay."""
    folder = shutil.copytree(example_model, tmp_path_factory.mktemp("one") / "model")
    manifest = replace(read_manifest(folder / NAME), network=None, ranker=None)
    (folder / NAME).write_text(manifest.to_json(), "utf-8")
    return folder


@pytest.fixture(params=["general", "trained", "one engine"])
def model(request, example_model, one_engine):
    return {"general": GENERAL, "trained": example_model, "one engine": one_engine}[request.param]


@pytest.fixture
def decide(pipe, tsv, model):
    """Text, reason and faults, on which Python and the pipe agree for either order of a pair."""

    def run(first, second, **options):
        rows = [(SOURCE, first, second), (SOURCE, second, first)]
        flags = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
        answers = map(json.loads, pipe(tsv(rows), "--output=jsonl", *flags, model=model).lines)
        choices = Selector.load(model, **options).choose_many(rows)
        (found,) = {(each.text, each.reason, each.faults) for each in choices} | {
            (each["text"], each["reason"], tuple(each["faults"])) for each in answers
        }
        return found

    return run


def test_a_candidate_with_a_fault_loses_and_the_reason_names_the_check(decide):
    assert decide(GOOD, WRONG_NUMBER) == (GOOD, "rule:number", ())


def test_when_all_have_faults_the_least_grave_wins_and_says_so(decide):
    assert decide(SOURCE, WRONG_NUMBER) == (WRONG_NUMBER, "rule:untranslated", ("number",))
    assert decide("", "") == ("", "rule:equal", ("empty",))


def test_a_skipped_check_finds_nothing(decide):
    assert decide("", WRONG_NUMBER, skip_checks="number, markup") == (
        WRONG_NUMBER,
        "rule:empty",
        (),
    )


def test_a_glossary_decides_between_sound_candidates(decide, tmp_path):
    (glossary := tmp_path / "terms.csv").write_text("kursen,module\n")
    assert decide(GOOD, OTHER, glossary=glossary) == (OTHER, "rule:glossary", ())


def test_a_missing_glossary_is_named(pipe, tmp_path):
    status, out, err = pipe(b"a\tb\tc\n", "--glossary", tmp_path / "terms.tsv")
    assert (status, out) == (1, b"") and "terms.tsv" in err
    with pytest.raises(DataError, match=r"terms\.tsv"):
        Selector.load(glossary=tmp_path / "terms.tsv")


def test_a_row_without_any_text_is_answered_and_has_no_fault(model):
    choice = Selector.load(model, explain=True, explore=0.9).choose("", "", "")
    assert (choice.text, choice.confidence, choice.faults) == ("", 1.0, ())


def test_the_general_model_cannot_tell_the_quality(general):
    assert (
        general.choose(SOURCE, GOOD, OTHER).quality
        is general.choose(SOURCE, "", "").quality
        is None
    )


def test_quality_is_a_share_whatever_decided(example_model, one_engine, rows, pipe):
    for folder, usual in [(example_model, "model"), (one_engine, "rule:best-engine")]:
        some = [(SOURCE, GOOD, OTHER), (SOURCE, GOOD, GOOD), (SOURCE, GOOD, ""), *rows[:50]]
        choices = list(Selector.load(folder).choose_many(some))
        assert [each.reason for each in choices[:3]] == [usual, "rule:equal", "rule:empty"]
        assert all(0 < each.quality <= 1 for each in choices[:3])
        assert len({each.quality for each in choices}) > 10
        assert "1 − TER" in pipe("--info", model=folder).out.decode()


def test_a_grave_fault_gets_the_lowest_quality_though_confidence_is_full(selector):
    for text in ("", SOURCE):
        choice = selector.choose(SOURCE, text, text)
        assert (choice.confidence, choice.quality) == (1.0, 0.0)


def test_quality_is_that_of_the_candidate_shown_and_is_logged(example_model, rows, tmp_path):
    selector = Selector.load(example_model, explore=0.5, log=tmp_path / "log")
    shown, best = (list(s.choose_many(rows)) for s in (selector, Selector.load(example_model)))
    losses = [a.quality - b.quality for a, b in zip(best, shown, strict=True) if a.text != b.text]
    assert fmean(losses) > 0
    entries = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert [(each["quality"], each["confidence"]) for each in entries] == [
        (each.quality, each.confidence) for each in shown
    ]


def test_faults_are_summed_up_at_the_end_only_if_there_were_any(pipe, tsv):
    rows = [(SOURCE, GOOD, OTHER), (SOURCE, "", GOOD), (SOURCE, "", WRONG_NUMBER)]
    assert pipe(tsv(rows[:1])).err == ""
    status, _, err = pipe(tsv(rows))
    assert (status, err) == (0, "selector: faults in 3 rows: rbmt: 2 empty; smt: 1 number\n")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failing_engine_is_reported_once_while_the_pipe_runs(start, plain_model, tsv, jobs):
    process = start("--model", plain_model(), "--jobs", jobs)
    for _ in range(30):  # One at a time, so that each worker sees only some of them.
        process.stdin.write(tsv([(SOURCE, GOOD, "")]))
        process.stdout.readline()
    os.set_blocking(process.stderr.fileno(), False)
    assert process.stderr.read().count(b"smt keeps failing") == 1
    os.set_blocking(process.stderr.fileno(), True)
    assert process.communicate()[1] == b"selector: faults in 30 rows: smt: 30 empty\n"


def test_a_column_that_slipped_by_a_line_is_reported(pipe, tsv, rows):
    slipped = [(*row[:2], before[2]) for before, row in pairwise(rows[:100])]
    assert pipe(tsv(slipped)).err.count("smt's column has slipped") == 1
