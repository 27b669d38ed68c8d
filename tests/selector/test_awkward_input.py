"""Kinds of input that have broken other translation tools, through the pipe and through Python."""

import json

import pytest

from selector import DataError
from selector.request import LONGEST_SEGMENT

SOURCE, GOOD, POOR = "Kursen ges på engelska.", "The course is in English.", "Course gives English."


@pytest.fixture
def decide(pipe, tsv, selector, example_model):
    """The choices for some rows, on which the pipe and Python must agree."""

    def run(*rows):
        choices = [selector.choose(*row) for row in rows]
        result = pipe(tsv(rows), "--output", "tsv", model=example_model)
        assert result.status == 0
        assert result.lines == [f"{c.engine}\t{c.confidence:.3f}\t{c.text}" for c in choices]
        for row, choice in zip(rows, choices, strict=True):
            assert choice.text == row[1 + selector.engines.index(choice.engine)]
        return choices

    return run


def verdicts(choices):
    return [(choice.engine, choice.confidence, choice.reason) for choice in choices]


def test_only_a_line_feed_ends_a_row(decide):
    rows = [(f"a{end}b", f"c{end}d", f"e{end}f") for end in "\r\u2028\u2029\x85\f\v\x1c\x00"]
    assert len(decide(*rows)) == len(rows)


@pytest.mark.parametrize(
    "save",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data[:-1],
    ],
    ids=["crlf", "cr", "bom", "no final newline"],
)
def test_how_a_file_was_saved_changes_nothing(save, pipe, tsv, rows, example_model):
    rows = [(SOURCE, "", GOOD), *rows[:20]]
    columns = [save(tsv(zip(column))) for column in zip(*rows, strict=True)]
    clean = pipe(tsv(rows), "--output", "jsonl", model=example_model)
    assert pipe(save(tsv(rows)), "--output", "jsonl", model=example_model) == clean
    assert pipe(*columns, "--output", "jsonl", model=example_model) == clean


def test_rows_under_a_header_may_end_with_cr_alone(pipe):
    data = b"source\trbmt\tsmt\tnote\ra\tb\tb\t\rc\td\td\t\r"
    assert pipe(data, "--header").lines == ["b", "d"]
    mixed = pipe(data + b"\n", "--header")
    assert mixed.status == 1 and "carriage return" in mixed.err


def test_a_file_with_cr_alone_may_be_longer_than_a_line(pipe):
    data = (b"a\tb\tb\t" + b"x" * 50_000 + b"\r") * 60
    assert pipe(b"source\trbmt\tsmt\tnote\r" + data, "--header").lines == ["b"] * 60


def test_pasted_windows_files_give_the_same_choices(decide, rows):
    rows = [*rows[:20], (SOURCE, GOOD, GOOD)]
    pasted = [(f"\ufeff{s}\r", f"\ufeff{r}\r", f"\ufeff{m}") for s, r, m in rows]
    assert verdicts(decide(*pasted)) == verdicts(decide(*rows))


def test_a_quote_is_text(decide):
    first, second = decide(('"Hej', '"Hello', ""), ('då"', "", '""bye""'))
    assert (first.text, second.text) == ('"Hello', '""bye""')


@pytest.mark.parametrize("output", ["text", "tsv", "jsonl"])
def test_an_empty_line_gives_an_empty_line(pipe, output):
    result = pipe(b"\na\tb\tc\n\r\n \n", "--output", output)
    assert (result.status, list(map(bool, result.lines))) == (0, [False, True, False, False])


def test_empty_lines_pasted_together_give_an_empty_line(pipe, selector):
    assert pipe(b"\t\t\n").out == pipe(b"\n", b"\n", b"\n").out == b"\n"
    assert selector.choose("", "", "").text == ""


@pytest.mark.parametrize("empty", ["", " ", "\u00a0"])
def test_an_empty_candidate_loses_even_to_a_copy(decide, empty):
    choices = decide((SOURCE, empty, "x"), (SOURCE, "x", empty), (SOURCE, empty, SOURCE))
    assert [choice.text for choice in choices] == ["x", "x", SOURCE]
    assert {choice.reason for choice in choices} == {"rule:empty"}


def test_a_copied_sentence_loses_to_a_translation(decide, general):
    copies = [SOURCE, "kursen ges på engelska . ", "*Kursen *ges *på *engelska."]
    choices = decide(*((SOURCE, copy, POOR) for copy in copies))
    others = ["Der Kurs beginnt im Herbst.", "课程用英语讲授。", "यह किताब बहुत अच्छी है।"]
    choices += (general.choose(other, POOR, other) for other in others)
    assert {(choice.text, choice.reason) for choice in choices} == {(POOR, "rule:untranslated")}


def test_a_copied_name_title_code_or_number_is_no_fault(decide):
    names = ["Anna Lindqvist", "The Art of Computer Programming", "TDDD38", "7,5", "Volvo AB."]
    choices = decide(*((name, "", name) for name in names))
    assert [(choice.text, choice.faults) for choice in choices] == [(name, ()) for name in names]


def test_of_equal_candidates_the_first_is_taken_by_rule(decide):
    choices = decide((SOURCE, GOOD, GOOD), (SOURCE, SOURCE, SOURCE), (SOURCE, GOOD, GOOD + " "))
    assert verdicts(choices) == [("rbmt", 1.0, "rule:equal")] * 3


def test_a_mark_makes_a_candidate_unequal(decide):
    assert decide(("En tentamen", "An *tentamen", "An tentamen"))[0].reason == "model"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"a\tb", "got 2"),
        (b"a\tb\tc\td", "got 4"),
        (b"h\xf6g\tb\tc", "UTF-8"),
        (b"a\tb\tc\rd\te\tf", "carriage return"),
        (b"a\tb\t" + b"c" * (LONGEST_SEGMENT + 1), "smt has 100,001 characters"),
        (b"a" * 2_000_001, "2,000,000 bytes"),
    ],
    ids=["few", "many", "latin-1", "old mac", "long segment", "long line"],
)
def test_a_bad_row_comes_after_the_earlier_ones_with_its_number(pipe, bad, cause):
    data = b"a\tb\tc\n" * 2 + bad + b"\nd\te\tf\n"
    stopped, went_on = pipe(data), pipe(data, "--keep-going")
    assert (stopped.status, stopped.lines) == (1, ["c", "c"])
    assert (went_on.status, went_on.lines) == (1, ["c", "c", "", "f"])
    assert stopped.err == went_on.err
    assert stopped.err.startswith("selector: line 3: ") and cause in stopped.err


@pytest.mark.parametrize("short", range(3))
@pytest.mark.parametrize("flags", [[], ["--keep-going"]])
def test_aligned_files_of_unequal_length_stop_where_one_ends(pipe, short, flags):
    columns = [b"a\nb\n" if at == short else b"a\nb\nc\n" for at in range(3)]
    result = pipe(*columns, *flags)
    assert (result.status, result.lines) == (1, ["a", "b"])
    assert "line 3: " in result.err and f"input-{short} has ended" in result.err


def test_decomposed_letters_are_scored_as_composed(decide):
    composed = ("Vid en högskola på ön", "At a högskola on the island", "At a college on ön")
    decomposed = tuple(text.replace("ö", "o\u0308") for text in composed)
    first, second = decide(composed, decomposed)
    assert verdicts([first]) == verdicts([second]) and "\u0308" in second.text


def test_moses_tokenised_text_is_scored_like_plain_text(decide):
    source, rival = "Studentens e-post, tack.", "The mail of the student, thanks."
    plain, tokenised = "The student's e-mail, please.", "The student &apos;s e @-@ mail , please . "
    first, second = decide((source, rival, plain), (source, rival, tokenised))
    assert verdicts([first]) == verdicts([second])


@pytest.mark.parametrize(
    "mark",
    ["tentamen|UNK|UNK|UNK", "UNKtentamen", "*tentamen", "@tentamen", "#tentamen"],
)
def test_every_kind_of_mark_is_scored_like_a_listed_unknown_word(decide, selector, mark):
    source, rival = "Kursen har en tentamen.", "The course has an exam."
    listed = selector.choose(
        source, rival, "Course has a tentamen .", unknowns={"smt": ["tentamen"]}
    )
    assert verdicts(decide((source, rival, f"Course has a {mark} ."))) == verdicts([listed])


def test_lookalikes_of_marks_stay_in_the_output(pipe, tsv):
    text = "UNKNOWN C# 2*3 a@b.se #kurs *obs*"
    assert pipe(tsv([("Se #kurs *obs*", "", text)]), "--strip-marks").lines == [text]


@pytest.mark.parametrize(
    ("kept", "changed"), [('<g id="1">', '<g id="2">'), ("{0}", "{1}"), ("%s", "%d"), ("15", "51")]
)
def test_losing_or_changing_a_placeholder_counts_against_a_candidate(decide, kept, changed):
    source, text = f"Kursen ger {kept} poäng.", "The course gives {} credits."
    for broken in (text.format(changed), text.replace("{} ", "")):
        choices = decide((source, text.format(kept), broken), (source, broken, text.format(kept)))
        assert [choice.engine for choice in choices] == ["rbmt", "smt"]


def test_a_segment_of_5000_words_is_answered(decide, rows):
    long = [" ".join((" ".join(column).split() * 4)[:5000]) for column in zip(*rows, strict=True)]
    assert len(decide(tuple(long))[0].text.split()) == 5000


def test_python_refuses_a_segment_past_the_limit(selector):
    assert selector.choose("a" * LONGEST_SEGMENT, "b", "c").text in "bc"
    with pytest.raises(DataError, match=r"source has 100,001 characters.*split"):
        selector.choose("a" * (LONGEST_SEGMENT + 1), "b", "c")


def test_half_a_surrogate_pair_from_json_stays_json(pipe, example_model):
    row = rb'{"source": "Hej \ud83d", "rbmt": "Hi \ud83d", "smt": "Hello \ud83d"}'
    result = pipe(row, "--input", "jsonl", "--output", "jsonl", model=example_model)
    assert json.loads(result.out)["text"].endswith("\ud83d")


def test_a_candidate_that_breaks_off_loses(general):
    source = "Der Kurs endet mit einer schriftlichen Prüfung im Mai."
    whole, cut = "The course ends with a written exam in May.", "The course."
    assert general.choose(source, whole, cut).text == whole
    assert general.choose(source, cut, whole).text == whole
