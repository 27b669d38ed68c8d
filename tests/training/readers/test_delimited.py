import csv
import io

import pytest

from selector.errors import DataError
from selector.tables import streams

ROWS = [
    ("Läs ”boken”; sedan, skriv.", 'Read "the book"; then, write.'),
    ('"Ja"', '"Yes"'),
    ("två\nrader", "a\ttab"),
]


def saved(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("separator", "\t,;")
def test_what_a_spreadsheet_saves_gives_the_clean_rows(
    write, outcomes, separator, end, quoting, encoding
):
    rows = [("Edits, May", ""), (), ("Source", "Reference"), ROWS[0], ("", ""), *ROWS[1:]]
    text = saved(rows, delimiter=separator, lineterminator=end, quoting=quoting)
    assert outcomes(write("a.csv", text.encode(encoding))) == ROWS


@pytest.mark.parametrize(
    "rows",
    [
        [('"Ja"', '"Yes"')],
        [('"Ja, gärna."', '"Yes, please."')],
        [('"Ja', 'Yes"')],
        [("a", '"It starts here.'), ("b", 'It ends here."')],
        [('"Ja", sa hon.', '"Yes," she said.')],
        [('"Läs ""den"" nu"', 'Read "it" now')],
        [('"Läs ""den"" nu"', '"Read it now"')],
        [('"Läs ""den"" nu"', "Read"), ("b", '5" wide')],
    ],
)
def test_quotation_marks_in_a_tsv_without_quoting_are_text(write, outcomes, rows):
    text = "source\treference\n" + "".join(f"{a}\t{b}\n" for a, b in rows)
    assert outcomes(write("a.tsv", text)) == rows


def test_lines_may_end_with_cr_alone(write, outcomes):
    assert outcomes(write("a.csv", "source,reference\ra,b\rc,d\r")) == [("a", "b"), ("c", "d")]


def test_excel_quotes_a_tsv_field_for_its_comma(write, outcomes):
    path = write("a.txt", 'source\treference\r\n"Ja, tack"\tYes\r\n'.encode("utf-16"))
    assert outcomes(path) == [("Ja, tack", "Yes")]


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize("text", ["a\rb", "a\u2028b", "a\x85b", "a\fb", " a ", "o\u0308", "Ã¥"])
def test_a_field_is_kept_as_it_is(write, outcomes, separator, text):
    path = write("a.tsv", f"source{separator}reference\n{text}{separator}{text}")
    assert outcomes(path) == [(text, text)]


def test_spaces_after_the_commas_are_layout_when_the_header_has_them(write, outcomes):
    assert outcomes(write("a.csv", 'source, reference\nja, "yes, yes"\n')) == [("ja", "yes, yes")]


def test_a_row_is_named_by_the_line_on_which_it_starts(write, load):
    path = write("a.csv", 'source,reference\n"a\nb",c\n\nd,e\n')
    assert [row.where for row in load(path)] == [f"{path}, line 2", f"{path}, line 5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"source\treference\na\tb\nc\n", "line 3: 1 fields, but the header has 2"),
        (b"source,reference\na,b,c\n", "line 2: 3 fields"),
        (b'source,reference\na,"b\nc,d\n', "line 2: a field is too long or wrongly quoted"),
        (b"source,reference\n" + b"a,b\n" * 9000 + b"p\xe5,on\n", "line 9002: not UTF-8"),
        (b"source,reference\n" + b"a" * (streams.MAX_LINE_CHARACTERS + 1), "line 2: longer than"),
    ],
    ids=["short", "long", "open quote", "Latin-1", "huge line"],
)
def test_a_broken_table_is_refused_with_the_line(write, load, content, message):
    with pytest.raises(DataError, match=message):
        load(write("a.csv", content))
