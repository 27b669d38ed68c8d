import datetime

import openpyxl
import pytest

from selector.errors import DataError


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return workbook


def test_cells_become_the_text_that_they_show(workbook, load):
    rows = [
        ["Edits"],
        [],
        [None, "Source", "Post-edit", "Propensity", "Document"],
        [None, 2024, "a_x000D_\nb", 0.9, datetime.date(2024, 5, 1), "a note"],
        [],
        [None, 7.5, "c"],
    ]
    first, second = load(workbook(May=rows))
    assert (first.source, first.target) == ("2024", "a\nb")
    assert (first.propensity, first.document) == (0.9, "2024-05-01")
    assert second.source == "7.5"
    assert second.where.endswith("sheet 'May', row 6")


def test_every_visible_table_is_read_and_other_sheets_are_named(workbook, outcomes, caplog):
    header = ["source", "reference"]
    path = workbook(
        Notes=[["Read me"]],
        May=[header, ["a", "b"]],
        Hidden=[header, ["x", "y"]],
        June=[header, ["c", "d"]],
    )
    assert outcomes(path) == [("a", "b"), ("c", "d")]
    assert "'Notes' is left out" in caplog.text
    assert "'Hidden' is left out" in caplog.text


def test_a_workbook_without_a_table_is_refused_with_its_columns(workbook, load):
    with pytest.raises(DataError, match=r"no 'source' column.*'svenska', 'engelska'"):
        load(workbook(May=[["svenska", "engelska"], ["a", "b"]]))


def test_another_file_under_the_name_is_refused(write, load):
    with pytest.raises(DataError, match="not a readable Excel workbook"):
        load(write("a.xlsx", "source,reference\n"))
