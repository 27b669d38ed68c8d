import json

import openpyxl
import pytest

from selector.errors import DataError
from training.readers import Record
from training.readers.record import Reason

ROW = {"source": "a", "rbmt": "b", "smt": "c", "RBMT Score": None, "smt_score": 70.5}
ROW |= {"smt_signal_Log_Prob": -1.5, "rbmt_signal_qe": None}


@pytest.fixture
def table(write):
    return lambda *rows: write("a.tsv", "".join(row.replace("|", "\t") + "\n" for row in rows))


@pytest.mark.parametrize("form", ["csv", "jsonl", "xlsx", "folder"])
def test_scores_and_signals_need_no_translation_in_any_format(write, load, tmp_path, form):
    texts = {name: "" if value is None else str(value) for name, value in ROW.items()}
    path = tmp_path / f"a.{form}"
    if form == "csv":
        write(path.name, f"{';'.join(texts)}\n{';'.join(texts.values()).replace('.', ',')}")
    elif form == "jsonl":
        write(path.name, json.dumps(ROW))
    elif form == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(list(ROW))
        book.active.append(list(ROW.values()))
        book.save(path)
    else:
        for name, text in texts.items():
            write(f"{path.name}/{name.replace('smt_', 'smt.')}.txt", text + "\n")
    (row,) = load(path)
    assert row == Record(
        row.where,
        "a",
        "",
        {"rbmt": "b", "smt": "c"},
        post_edit=False,
        scores={"smt": 70.5},
        signals={"smt": {"log_prob": -1.5}},
    )


@pytest.mark.parametrize(
    ("text", "value"),
    {"0": 0, "−2,5": -2.5, "0,125": 0.125, "1.234": 1.234, "85 %": 0.85, "1E-02": 0.01, "TRUE": 1,
     "false": 0, "👍🏽": 1, "👎": 0}.items(),
)  # fmt: skip
def test_a_score_is_read_as_people_write_it(table, load, text, value):
    (row,) = load(table("source|smt_score|score", f"a|{text}|{text}"))
    assert (row.scores, row.score) == ({"smt": value}, value)


@pytest.mark.parametrize("column", ["score", "smt_score", "smt_signal_qe"])
@pytest.mark.parametrize("text", ["good", "4/5", "inf", "1,234", "1.234,5"])
def test_a_bad_or_ambiguous_number_is_refused(table, load, column, text):
    with pytest.raises(DataError, match=f"line 2: .* {column}.* '{text}'"):
        load(table(f"source|rbmt_score|{column}", f"a|1|{text}"))


def test_a_row_with_neither_translation_nor_score_is_skipped(table, outcomes):
    path = table("source|reference|smt_score|smt_signal_qe", "a|||1", "a||NA|", "a||0|", "a|b||")
    assert outcomes(path) == [Reason.NO_SCORE, Reason.NO_SCORE, ("a", ""), ("a", "b")]


def test_a_row_of_totals_is_skipped(table, outcomes):
    assert outcomes(table("source|rbmt|smt|smt_score", "Total|||812")) == [Reason.NO_OUTPUT]


def test_infinity_is_refused_in_json_too(write, load):
    with pytest.raises(DataError, match="line 1: expected a finite number"):
        load(write("a.jsonl", '{"source": "a", "smt_score": -Infinity}'))


def test_json_may_leave_out_a_score_but_not_all_of_them(write, load):
    unrated, rated = load(write("a.jsonl", '{"source": "a"}\n{"source": "a", "score": false}'))
    assert (unrated.reason, rated.score) == (Reason.NO_TARGET, 0)
    with pytest.raises(DataError, match=r"line 1: no 'reference'.*ENGINE_score"):
        load(write("a.jsonl", '{"source": "a", "rating": 1}'))


@pytest.mark.parametrize("column", ["shown", "edited_from"])
def test_a_score_of_the_shown_output_keeps_its_engine_and_propensity(table, load, column):
    header = f"source|score|{column}|propensity"
    (row,) = load(table(header, "a|4|SMT|0.9"))
    assert (row.score, row.edited_from, row.propensity, row.post_edit) == (4, "smt", 0.9, False)
    with pytest.raises(DataError, match=f"line 2: {column} is 'nmt'"):
        load(table(header, "a|4|nmt|"))


def test_shown_does_not_make_a_reference_a_post_edit(table, load):
    rows = load(
        table("source|reference|post_edit|shown|score", "a|b||smt|", "a|b||smt|1", "a||b|smt|")
    )
    assert [(row.post_edit, row.edited_from) for row in rows] == [
        (False, None),
        (False, "smt"),
        (True, "smt"),
    ]


def test_stray_columns_beside_translations_are_ignored(table, write, load):
    (row,) = load(table("source|post_edit|score|shown", "a|b|CM|yes"))
    assert (row.score, row.edited_from) == (None, None)
    (row,) = load(write("a.jsonl", '{"source": "a", "target": "b", "score": {}, "shown": true}'))
    assert row.score is None
    (row,) = load(table("target|score|smt_score|smt_signal_qe", "b|99|?|?"), memory=True)
    assert (row.score, row.scores, row.signals) == (None, {}, {})
