import json
import random
from decimal import Decimal

import numpy as np
import pytest

from selector import DataError, Selector, choose
from selector.checks import NAMES
from selector.request import from_mapping
from selector.signals import parse_number, signal_column
from selector.text.row import prepare
from tests.training.made_up import make_rows, save
from training.commands.train import Job, train

ENGINES, ROW = ("rbmt", "smt"), {"source": "a", "rbmt": "b", "smt": "c"}


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        (-0.125, [" -0.125 ", "-0,125", "−,125", "-1,25E-1", np.float32(-0.125), Decimal("-.125")]),
        (0, [0, "0"]),
        (1234.567, ["1234,567"]),
        (None, [None, "", " ", "NULL", "NaN", np.nan]),
    ],
)
def test_a_number_can_be_spelled_in_many_ways(number, spellings):
    assert {parse_number(each, "x") for each in spellings} == {number}


@pytest.mark.parametrize(
    "value",
    ["high", "1,234", "1,234.5", "1_0", "-inf", "1e999", 10**400, True, [1], b"1"],
    ids=type,
)
def test_anything_else_is_refused_by_name(value):
    with pytest.raises(DataError, match="smt_signal_x"):
        from_mapping(ROW | {"smt_signal_x": value}, ENGINES)


def test_a_signals_column_names_an_engine_in_any_case():
    assert signal_column("deepl_Signal_Log_P ", ["l", "DeepL"]) == ("DeepL", "log_p")
    assert not any(signal_column(c, ENGINES) for c in ("smt", "smt_signal_", "nmt_signal_x"))


def test_signals_reach_the_log_by_every_route(pipe, plain_model, tmp_path):
    log = tmp_path / "log"
    pipe(b"source\trbmt\tsmt\tSMT_signal_Kiwi\na\tb\tc\t0,8\n", "--header", "--log", log)
    row = ROW | {"smt_signal_kiwi": 0.8, "rbmt_signal_kiwi": None}
    pipe(json.dumps(row).encode(), "--input", "jsonl", "--log", log)
    selector = Selector.load(plain_model(), log=log)
    selector.choose("a", "b", "c", signals={"SMT": {"Kiwi": 0.8}})
    list(selector.choose_many([row, ROW | {"signals": {"smt": {"kiwi": 0.8}, "mine": 1}}]))
    logged = [json.loads(line)["signals"] for line in log.read_text().splitlines()]
    assert logged == [{"smt": {"kiwi": 0.8}}] * 5


@pytest.mark.parametrize(("value", "signals"), [(1, ({}, {"x": 1.0})), ("", None)])
def test_a_prepared_row_has_its_signals_by_engine(value, signals):
    assert prepare(*from_mapping(ROW | {"smt_signal_x": value}, ENGINES)).signals == signals


@pytest.mark.parametrize(
    ("signals", "message"),
    [
        (0.8, "by engine and name"),
        ({"smt": 0.8}, "by engine and name"),
        ({"nmt": {"x": 1}}, "nmt"),
        ({"smt": {"x": 1, "X": 2}}, "two values"),
    ],
)
def test_wrong_signals_say_what_was_expected(plain_model, signals, message):
    with pytest.raises(DataError, match=message):
        choose("a", "b", "c", model=plain_model(), signals=signals)


@pytest.fixture(scope="module")
def scored():
    """Only the signal tells which output is better. Scores run from 10 to 90.

    It is not called `qe`, which training may leave to the general model.
    """
    chance, rows = random.Random(0), make_rows(200, good=["neither"], fault="swap")
    for row in rows:
        row["good"] = chance.choice(ENGINES)
        for engine in ENGINES:
            row[f"{engine}_score"] = score = chance.randint(10, 40) + 50 * (engine == row["good"])
            row[f"{engine}_signal_kiwi"] = score / 100
        del row["reference"]
    return rows


@pytest.fixture(scope="module")
def model(scored, tmp_path_factory):
    folder = tmp_path_factory.mktemp("signals")
    given = {"source_lang": "sv", "target_lang": "en", "features": ("surface",)}
    train(Job([save(folder / "rows.tsv", scored[:150])], folder / "model"), given)
    return folder / "model"


@pytest.mark.parametrize("columns", [ENGINES, ENGINES[::-1]])
def test_a_good_signal_is_followed_in_any_order_of_columns(model, scored, columns):
    choices = Selector.load(model, engines=columns, skip_checks=NAMES).choose_many(scored[150:])
    right = [each.engine == row["good"] for each, row in zip(choices, scored[150:], strict=True)]
    assert np.mean(right) > 0.9


def test_after_training_on_scores_quality_is_on_their_scale(model, scored, pipe):
    choices = Selector.load(model, skip_checks=NAMES).choose_many(scored[150:])
    assert 40 < np.mean([each.quality for each in choices]) < 90
    assert Selector.load(model).choose(scored[0]["source"], "", "").quality <= 10
    info = pipe("--info", model=model).out
    assert b"signal kiwi" in info and b"scale" in info


def test_a_missing_signal_is_said_once_and_its_row_answered(model, scored, nothing_said, caplog):
    selector = Selector.load(model)
    whole = list(selector.choose_many(scored[:20]))
    assert not caplog.messages
    gapped = [
        row | {"smt_signal_kiwi": ""} if at % 2 else row for at, row in enumerate(scored[:20])
    ]
    choices = list(selector.choose_many(gapped))
    assert choices[::2] == whole[::2]
    assert all(0 < each.confidence <= 1 for each in choices[1::2])
    assert len(caplog.messages) == 1 and "smt_signal_kiwi" in caplog.text


@pytest.mark.parametrize("factor", [100, -10, 1e300])
@pytest.mark.parametrize("engines", [ENGINES, ENGINES[:1]])
def test_a_signal_on_another_scale_counts_as_missing_and_is_said_once(
    model, scored, nothing_said, caplog, factor, engines
):
    def choices(change):
        names = [f"{engine}_signal_kiwi" for engine in engines]
        rows = [row | {name: change(row[name]) for name in names} for row in scored[150:]]
        return list(Selector.load(model).choose_many(rows))

    rescaled = choices(lambda value: (value + 1) * factor)
    assert len(caplog.messages) == 1 and "far outside" in caplog.text
    assert rescaled == choices(lambda value: None)


def test_one_very_low_signal_still_counts_against_its_output(model, scored):
    rows = [row | {f"{row['good']}_signal_kiwi": -2} for row in scored[150:]]
    choices = Selector.load(model, skip_checks=NAMES).choose_many(rows)
    assert not any(each.engine == row["good"] for each, row in zip(choices, rows, strict=True))


def test_a_signal_that_training_never_saw_changes_nothing(selector, general, rows):
    for each in (selector, general):
        assert each.choose(*rows[2], signals={"rbmt": {"qe": 9}}) == each.choose(*rows[2])
