"""Warnings about a whole engine."""

import random

import pytest

from selector.checks.health import Health

_RNG = random.Random(0)
TEXTS = [" ".join(str(_RNG.random())[2:8] for _ in range(_RNG.randint(3, 20))) for _ in range(99)]


def test_sound_rows_give_no_warning_and_no_summary():
    health = Health(["a", "b"])
    assert health.see([(text,) * 3 for text in TEXTS], [((), ())] * len(TEXTS)) == []
    assert health.summary() == ""


def test_an_engine_that_keeps_failing_is_reported_once():
    health = Health(["a", "b"])
    said = [health.see([(text, text, "Error")], [((), ("unrelated",))]) for text in TEXTS]
    assert [at for at, warnings in enumerate(said) if warnings] == [9]
    assert said[9][0].startswith("b keeps failing")
    assert health.summary() == "faults in 99 rows: b: 99 unrelated"


def test_scattered_faults_are_only_counted():
    faults = [(("number",) * (at % 5 == 0), ()) for at in range(len(TEXTS))]
    assert Health(["a", "b"]).see([(text,) * 3 for text in TEXTS], faults) == []


@pytest.mark.parametrize(("shift", "way"), [(1, "a line late"), (-1, "a line early")])
def test_a_slipped_column_is_reported_once(shift, way):
    rows = [(TEXTS[at], TEXTS[at - shift * (at >= 30)], TEXTS[at]) for at in range(90)]
    faults = [(("unrelated",) * (row[0] != row[1]), ()) for row in rows]
    (warning,) = Health(["a", "b"]).see(rows, faults)
    assert "a's column has slipped" in warning
    assert way in warning
    assert "row 31" in warning
