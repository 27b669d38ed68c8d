"""Post-edits from a translation tool, joined to the decision log."""

import gzip
import json

import pytest

from selector import Selector
from selector.errors import DataError
from tests.training.made_up import ENGINES, as_post_edits, make_rows, post_edit, save
from training.corpus.assemble import assemble
from training.corpus.likeness import closest
from training.readers import Wanted

ROWS = make_rows(40)
WANTED = Wanted(ENGINES, "sv", "en")


def as_tmx(pairs):
    tuv = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    units = "\n".join(f"<tu>{tuv('sv-SE', s)}{tuv('en-GB', t)}</tu>" for s, t in pairs)
    return f'<tmx version="1.4"><header srclang="sv-SE"/><body>\n{units}</body></tmx>'


def as_xliff(pairs):
    unit = '<trans-unit id="{}"><source>{}</source><target state="final">{}</target></trans-unit>'
    units = "\n".join(unit.format(at, *pair) for at, pair in enumerate(pairs))
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file source-language="sv" target-language="en"><body>\n{units}</body></file></xliff>'
    )


def as_csv(pairs):
    return "Source;Post-edit\r\n" + "".join(f"{s};{t}\r\n" for s, t in pairs)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


@pytest.fixture
def shown(basic_checks, log):
    """The choices for ROWS, which are now in the log."""
    return list(Selector.load(log=log, explore=0.3).choose_many(ROWS))


@pytest.fixture
def edits(shown):
    return [(row["source"], post_edit(row, c.engine)) for row, c in zip(ROWS, shown, strict=True)]


@pytest.fixture
def join(tmp_path, log):
    def join(pairs, write=as_csv, logs=(log,), wanted=WANTED):
        path = tmp_path / f"edits.{write.__name__.removeprefix('as_')}"
        path.write_text(write(pairs), "utf-8")
        return assemble([path], wanted, logs=logs)

    return join


@pytest.mark.parametrize("write", [as_tmx, as_xliff, as_csv])
def test_an_export_gets_candidates_origin_and_propensity_from_the_log(join, shown, edits, write):
    corpus = join([*edits, ("Aldrig visad.", "Never shown.")], write)
    for example, row, choice in zip(corpus.examples, ROWS, shown, strict=True):
        assert example.row.candidates == (row["rbmt"], row["smt"])
        assert ENGINES[example.edited_from] == choice.engine
        assert example.propensity == choice.propensity
    assert {choice.propensity for choice in shown} == {0.3, 0.7}
    assert corpus.memory == [("Aldrig visad.", "Never shown.")]
    assert corpus.notes[0] == "Matched 40 of 41 rows to the log."
    assert "their source is not in the log (first at" in corpus.notes[1]


def test_case_spacing_and_tags_do_not_stop_a_match(join, edits):
    respelled = [(f"<b>{source[:-1].upper()}</b> .", text) for source, text in edits]
    assert len(join(respelled).examples) == 40


def test_untranslated_units_are_counted_with_their_reason(join, edits):
    notes = join([*edits, ("Inte klar.", "")], as_xliff).notes
    assert notes[0].startswith("Skipped 1 rows: no translation")


def test_a_source_shown_two_ways_is_traced_by_its_edit_and_loses_its_propensity(join, edits, log):
    entry = json.loads(log.read_text().splitlines()[0])
    with log.open("a") as file:
        file.writelines(json.dumps(entry | {"shown": engine}) + "\n" for engine in ENGINES)
    examples = join([(ROWS[0]["source"], post_edit(ROWS[0], each)) for each in ENGINES]).examples
    assert [(each.edited_from, each.propensity) for each in examples] == [(0, None), (1, None)]


def test_an_independent_reference_gets_candidates_but_stays_a_reference(shown, log, tmp_path):
    rows = [{key: row[key] for key in ("source", "reference")} for row in ROWS]
    examples = assemble([save(tmp_path / "rows.tsv", rows)], WANTED, logs=[log]).examples
    assert [(each.edited_from, each.propensity) for each in examples] == [(None, None)] * 40


def test_a_row_keeps_its_own_outputs_when_its_source_was_logged_with_others(edits, log, tmp_path):
    rows = as_post_edits([ROWS[0] | {"rbmt": "Old one.", "smt": "Old two."}, ROWS[1]], "smt")
    rows = [row | {"edited_from": ""} for row in rows]
    old, same = assemble([save(tmp_path / "rows.tsv", rows)], WANTED, logs=[log]).examples
    assert (old.row.candidates, old.propensity) == (("Old one.", "Old two."), None)
    assert same.propensity in (0.3, 0.7)


def test_rotated_logs_are_read_and_a_cut_line_is_counted(join, edits, log, tmp_path):
    lines = log.read_bytes().splitlines(keepends=True)
    (older := tmp_path / "log.1.gz").write_bytes(gzip.compress(b"".join(lines[:20])))
    log.write_bytes(b"".join(lines[20:])[:-30])
    corpus = join(edits, logs=[older, log])
    assert len(corpus.examples) == 39
    assert "Left out 1 log lines that were cut off or damaged." in corpus.notes


def test_nothing_to_join_is_refused_for_the_true_reason(join, edits):
    with pytest.raises(DataError, match="give --log"):
        join(edits, logs=[])
    with pytest.raises(DataError, match="no source is in the log"):
        join([("Aldrig visad.", "Never shown.")])
    with pytest.raises(DataError, match="other engines"):
        join(edits, wanted=Wanted(("a", "b"), "sv", "en"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("rows.tsv", b"source\tsmt\na\tb\n", "not a decision log"),
        ("rows.jsonl", b'{"source": "a"}\n[]\n', "not a decision log"),
        ("new.jsonl", b'{"format": 99}\n', "upgrade"),
        ("cut.gz", gzip.compress(b"{}\n" * 99)[:-9], "cannot read"),
        ("garbled.gz", gzip.compress(b"{}")[:10] + b"\xff" * 30, "cannot read"),
    ],
    ids=["table", "other JSON", "newer", "cut gzip", "garbled gzip"],
)
def test_a_file_that_is_no_usable_log_is_named(join, tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=cause) as caught:
        join([("a", "b")], logs=[path])
    assert name in str(caught.value)


def test_an_unstated_origin_is_the_nearest_output(tmp_path):
    origins = [at % 2 for at in range(len(ROWS))]
    rows = [
        row | {"reference": "", "post_edit": "Now " + row[ENGINES[origin]].partition(" ")[2]}
        for row, origin in zip(ROWS, origins, strict=True)
    ]
    examples = assemble([save(tmp_path / "rows.tsv", rows)], WANTED).examples
    assert [each.edited_from for each in examples] == origins


def test_so_it_is_in_text_without_spaces():
    assert closest(["这门课以英文讲。", "本课程用英语授课。"], "本课程使用英语授课。") == 1
