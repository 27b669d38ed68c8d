"""Mistakes in the data stop a training with their own cause, and sound data passes."""

import csv
import random
from itertools import pairwise
from pathlib import Path

import pytest

from selector.errors import DataError
from tests.training.made_up import as_scores, contents, corpus_of, make_rows
from training.corpus.likeness import resemblances
from training.corpus.validation import check_alignment, check_plausibility
from training.settings import Settings


def example(name):
    with (Path(__file__).parents[2] / "examples" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


ROWS = example("syllabus.tsv")


@pytest.fixture
def objection(tmp_path):
    def objection(rows, languages=("sv", "en"), engines=("rbmt", "smt")):
        corpus = corpus_of(tmp_path, rows, engines=engines)
        try:
            check_alignment(corpus)
            check_plausibility(corpus.examples, Settings(engines, *languages))
        except DataError as error:
            return str(error)
        return ""

    return objection


def swapped(first, second):
    return lambda rows: [row | {first: row[second], second: row[first]} for row in rows]


def shifted(column):
    return lambda rows: [row | {column: below[column]} for row, below in pairwise(rows)]


def with_unrelated_edits(rows):
    others = random.Random(0).sample(ROWS, len(rows))
    pairs = zip(rows, others, strict=True)
    return [row | {"reference": "", "post_edit": other["reference"]} for row, other in pairs]


MISTAKES = {
    "copy of smt's output": lambda rows: [row | {"reference": row["smt"]} for row in rows],
    "source and translation look swapped": swapped("source", "reference"),
    "unrelated to their rows": with_unrelated_edits,
    "the source matches the outputs 1 row(s) below": shifted("source"),
    "rbmt matches the translation 1 row(s) below": shifted("rbmt"),
    "matches the translation 1 row(s) above": shifted("reference"),
}


@pytest.mark.parametrize("sound", [0, 250], ids=["throughout", "appended"])
@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_named(objection, cause, sound):
    assert cause in objection(ROWS[:sound] + MISTAKES[cause](ROWS[sound:]))


@pytest.mark.parametrize("languages", [("en", "sv"), ("en", "kw"), ("kw", "sv")])
def test_reversed_codes_are_noticed_by_either_language(objection, languages):
    assert "languages look reversed" in objection(ROWS, languages)


def label(source, right):
    return {"source": source, "rbmt": f"{source} off", "smt": right, "reference": right}


def template(name):
    return label(f"Kursen i {name} ges bara på engelska.", f"The {name} course is in English only.")


LABELS = sorted({word for row in ROWS for word in row["reference"].split() if word.isalpha()})[:60]
NEAR_COPIES = [
    row | {"reference": row["smt"]} if at % 4 == 0 else row for at, row in enumerate(ROWS)
]
SOUND = {
    "the example": ROWS,
    "its scores": example("scores.tsv"),
    "sorted by length": sorted(ROWS, key=lambda row: len(row["source"])),
    "sorted by text": sorted(ROWS, key=lambda row: row["source"]),
    "two words a row": [{k: " ".join(v.split()[:2]) for k, v in row.items()} for row in ROWS],
    "each row five times": [row for row in ROWS[:60] for _ in range(5)],
    "edits that changed nothing": [
        row | {"reference": "", "post_edit": row["smt"]} for row in ROWS
    ],
    "an engine that was down": [row | {"rbmt": ""} for row in ROWS],
    "an outage": ROWS[:200] + [row | {"rbmt": "Error 429"} for row in ROWS[200:]],
    "page numbers": ROWS + [label(f"Sida {n} av 60", f"Page {n} of 60") for n in range(60)],
    "a template": ROWS + [template(name) for name in LABELS],
    "one label": ROWS + [label("Avbryt", "Cancel") | {"reference": "Stop"}] * 60,
    "labels that one engine gets right": ROWS + [label(f"{n}en", f"The {n}") for n in LABELS],
    "sorted by a score": sorted(
        NEAR_COPIES, key=lambda r: resemblances([r["smt"]], r["reference"])
    ),
    "engines that echoed": [row | dict.fromkeys(("rbmt", "smt"), row["source"]) for row in ROWS],
}


@pytest.mark.parametrize("case", SOUND)
def test_sound_data_passes(objection, case):
    assert not objection(SOUND[case])


@pytest.mark.parametrize("engines", [("rbmt", "smt"), ("a", "b", "c", "d")])
def test_scores_that_run_the_wrong_way_are_noticed(objection, engines):
    def scored(rows, **scale):
        pairs = zip(rows, as_scores(rows, engines, **scale), strict=True)
        gap = {"a_score": None}  # An engine that nobody judged.
        return [row | scores | gap for row, scores in pairs]

    rows = make_rows(1000, engines=engines)
    right, wrong = scored(rows[:600]), scored(rows[600:], low=80, high=20)
    assert not objection(right, engines=engines)
    for data in wrong[:100], right + wrong:
        assert "run the wrong way" in objection(data, engines=engines)


@pytest.mark.parametrize("engine", ["rbmt", "smt"])
def test_an_engine_and_the_reference_that_changed_places_are_noticed(objection, engine):
    rows = make_rows(300)
    cause = objection(rows[:150] + swapped(engine, "reference")(rows[150:]))
    assert f"{engine} and the translations look swapped" in cause


@pytest.mark.parametrize("other", ["smt", "reference"])
def test_swapped_columns_do_not_replace_a_good_model(deployed, train, model, other):
    before = contents(model)
    done = train(swapped("rbmt", other)(make_rows(80)))
    assert done.status == 1
    assert "look swapped" in done.err
    assert contents(model) == before


def test_nor_do_they_in_new_rows_that_are_appended(one_fold, train):
    train(ROWS[:150], "--features", "record")
    done = train(ROWS[:150] + swapped("rbmt", "smt")(ROWS[150:]), "--features", "record")
    assert "columns look swapped" in done.err
