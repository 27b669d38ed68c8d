import json
from collections import Counter
from itertools import permutations

import pytest

from selector import Selector, UsageError

ROWS = [(f"rad {''.join(each)}", "x", "y", "z") for each in permutations("abcdefghijklmno", 3)]


@pytest.fixture
def three_engines(plain_model):
    return plain_model(("a", "b", "c"))


def test_each_engine_is_shown_as_often_as_its_propensity_says(three_engines):
    choices = Selector.load(three_engines, explore=0.2).choose_many(ROWS)
    counts = Counter((choice.engine, choice.reason, choice.propensity) for choice in choices)
    expected = [("a", "explore", 0.1), ("b", "explore", 0.1), ("c", "rule:best-engine", 0.8)]
    assert sorted(counts) == expected
    for (_, _, propensity), count in counts.items():
        assert count / len(ROWS) == pytest.approx(propensity, abs=0.02)


def test_what_a_rule_excludes_is_never_shown(three_engines):
    selector = Selector.load(three_engines, explore=0.9)
    two_left = selector.choose_many((source, "", y, z) for source, _, y, z in ROWS[:100])
    assert {(c.text, round(c.propensity, 6)) for c in two_left} == {("y", 0.9), ("z", 0.1)}
    one_left = selector.choose_many((source, "", y, y) for source, _, y, _ in ROWS[:100])
    assert {(c.engine, c.propensity) for c in one_left} == {("b", 1.0)}


def test_another_process_draws_the_same_and_logs_it(start, tsv, three_engines, tmp_path):
    rows = ROWS[:300]
    choices = list(Selector.load(three_engines, explore=0.3).choose_many(rows))
    process = start("--model", three_engines, "--explore", 0.3, "--log", tmp_path / "log")
    out, _ = process.communicate(tsv((f"{source} ", *rest) for source, *rest in rows[::-1]))
    assert out.decode().split()[::-1] == [choice.text for choice in choices]
    entries = map(json.loads, (tmp_path / "log").read_text().splitlines()[::-1])
    assert [(e["shown"], e["propensity"]) for e in entries] == [
        (choice.engine, choice.propensity) for choice in choices
    ]


def test_only_explored_rows_differ_from_the_models_choice(selector, example_model, rows):
    exploring = Selector.load(example_model, explore=0.3).choose_many(rows)
    for usual, shown in zip(selector.choose_many(rows), exploring, strict=True):
        assert (shown.engine != usual.engine) == (shown.reason == "explore")


@pytest.mark.parametrize("rate", [-0.1, 1, 5, float("nan")])
def test_a_rate_is_from_0_to_below_1(three_engines, rate):
    with pytest.raises(UsageError, match=r"0\.05"):
        Selector.load(three_engines, explore=rate)


def test_what_a_check_sets_aside_is_never_shown():
    selector = Selector.load(engines="a,b,c", explore=0.9)
    texts = "Read page {}.", "Read page 999.", "Study page {}."
    rows = [[text.format(page) for text in ("Läs sidan {}.", *texts)] for page in range(20, 60)]
    assert {choice.engine for choice in selector.choose_many(rows)} == {"a", "c"}
