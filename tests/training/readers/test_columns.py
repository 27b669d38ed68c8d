import pytest

from selector.errors import DataError
from training.readers import Record
from training.readers.record import Reason


@pytest.fixture
def table(write):
    return lambda *rows: write("a.tsv", "".join(row.replace("|", "\t") + "\n" for row in rows))


def test_every_column_reaches_the_record_whatever_its_spelling(table, load):
    path = table(
        "id| Source |RBMT|smt|Post Edit|SMT-unknowns|Edited From|propensity|document",
        "7|en tenta|an exam|a tenta|an exam.|tenta en|SMT|0.9|plan",
    )
    assert load(path, engines=("rbmt", "Smt")) == [
        Record(
            f"{path}, line 2",
            "en tenta",
            "an exam.",
            candidates={"rbmt": "an exam", "Smt": "a tenta"},
            unknowns={"Smt": ("tenta", "en")},
            post_edit=True,
            edited_from="Smt",
            propensity=0.9,
            document="plan",
        )
    ]


def test_a_row_uses_the_target_that_it_fills_and_the_reference_if_both(table, load):
    path = table(
        "source|reference|post-edit|edited_from|propensity",
        "a|ref|||",
        "a||edit||",
        "a|ref|edit|smt|0.5",
        "a|ref||smt|0.5",
    )
    assert [(r.target, r.post_edit, r.edited_from, r.propensity) for r in load(path)] == [
        ("ref", False, None, None),
        ("edit", True, None, None),
        ("ref", False, None, None),
        ("ref", True, "smt", 0.5),
    ]


@pytest.mark.parametrize("text", ["0.25", "0,25", "25%", "25,0\xa0%", "2.5E-01", " .25 "])
def test_a_propensity_is_read_as_spreadsheets_write_it(table, load, text):
    assert load(table("source|post_edit|propensity", f"a|b|{text}"))[0].propensity == 0.25


@pytest.mark.parametrize("text", ["0", "25", "-0.1", "101%", "nan", "often"])
def test_a_propensity_that_is_no_chance_is_refused(table, load, text):
    with pytest.raises(DataError, match=f"line 2: propensity is '{text}'"):
        load(table("source|post_edit|propensity", f"a|b|{text}"))


def test_an_unknown_edited_from_is_refused(table, load):
    with pytest.raises(DataError, match=r"line 2: edited_from is 'nmt'.*rbmt, smt"):
        load(table("source|post_edit|edited_from", "a|b|nmt"))


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("source|rbmt|moses|reference", r"engine 'smt'.*found: 'source', 'rbmt', 'moses'"),
        ("text|rbmt|smt|reference", "no 'source' column"),
        ("source|rbmt|smt|gold", "no 'reference' or 'post_edit' column"),
        ("source|reference|Reference", "both 'reference' and 'Reference'"),
        ("sv|en-GB|en-US", "both 'en-GB' and 'en-US'"),
    ],
)
def test_a_header_that_falls_short_is_refused(table, load, header, message):
    with pytest.raises(DataError, match=f"line 1: .*{message}"):
        load(table(header))


def test_a_table_without_engines_has_no_candidates(table, load):
    assert load(table("source|post_edit", "a|b"))[0].candidates == {}


def test_empty_cells_are_an_empty_candidate_and_no_unknown_words(table, load):
    (row,) = load(table("source|reference|rbmt|smt|smt_unknowns", "a|b|c||"))
    assert (row.candidates, row.unknowns) == ({"rbmt": "c", "smt": ""}, {"smt": ()})


def test_rows_without_usable_text_are_skipped_with_the_reason(table, outcomes):
    path = table("source|reference", "a| ", "|b", "a|#NAME?", "\ufeffsource|reference", "|", "a|b")
    assert outcomes(path) == [
        Reason.NO_TARGET,
        Reason.NO_SOURCE,
        Reason.SPREADSHEET_ERROR,
        Reason.REPEATED_HEADER,
        ("a", "b"),
    ]


@pytest.mark.parametrize("header", ["SV|en_us|x", "swe|eng|en_text", "sv-FI|en|en-GB"])
def test_language_codes_name_columns(table, load, header):
    (row,) = load(table(header, "kurs|course|other"))
    assert (row.source, row.target, row.post_edit) == ("kurs", "course", None)


def test_language_codes_in_the_rows_are_not_taken_for_the_header(table, load):
    with pytest.raises(DataError, match="line 1: no 'source' column"):
        load(table("from|to|text|translation", "sv|en|kurs|course", "sv|en|prov|test"))


@pytest.mark.parametrize("header", ["reference", "target", "en"])
def test_a_memory_needs_no_source(table, outcomes, header):
    assert outcomes(table(header, "Read, then write."), memory=True) == [("", "Read, then write.")]


@pytest.mark.parametrize(
    ("column", "unfinished", "finished"),
    [
        ("fuzzy", "True", "False"),
        ("Fuzzy", "1", ""),
        ("approved", "no", "yes"),
        ("state", "needs-review-translation", "final"),
    ],
)
def test_an_unfinished_translation_is_no_reference(write, outcomes, column, unfinished, finished):
    path = write("a.csv", f"source,target,{column}\na,b,{unfinished}\nc,d,{finished}\n")
    assert outcomes(path) == [Reason.UNCONFIRMED, ("c", "d")]


def test_an_unfinished_row_keeps_its_score(write, load):
    path = write("a.jsonl", '{"source": "a", "target": "b", "fuzzy": true, "score": 2}')
    assert [(row.target, row.score) for row in load(path)] == [("", 2)]
