import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

from selector.errors import DataError
from selector.tables import streams
from training.readers import Wanted, read

TSV = "source\treference\nkurs\tcourse\n"
JSONL = '{"source": "kurs", "reference": "course"}\n'
TMX = (
    '<?xml version="1.0"?><tmx><body><tu><tuv xml:lang="sv"><seg>kurs</seg></tuv>'
    '<tuv xml:lang="en"><seg>course</seg></tuv></tu></body></tmx>'
)
PAIR = ("kurs", "course")


@pytest.mark.parametrize(("name", "text"), [("a.TSV", TSV), ("a.jsonl", JSONL), ("a.tmx", TMX)])
def test_any_format_may_be_gzipped(write, outcomes, name, text):
    assert outcomes(write(f"{name}.gz", gzip.compress(text.encode()))) == [PAIR]


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
@pytest.mark.parametrize("text", [TSV, JSONL, TMX])
def test_a_pipe_is_known_by_its_content(outcomes, text):
    reader, writer = os.pipe()
    os.write(writer, text.encode())
    os.close(writer)
    assert outcomes(Path(f"/dev/fd/{reader}")) == [PAIR]
    os.close(reader)


def test_a_cut_off_gzip_file_is_refused(write, load):
    with pytest.raises(DataError, match=r"a\.tsv\.gz: damaged or cut off"):
        load(write("a.tsv.gz", gzip.compress(TSV.encode())[:-9]))


def test_unpacking_stops_at_the_limit(write, load, monkeypatch):
    monkeypatch.setattr(streams, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(DataError, match="unpacks to more than 10 bytes"):
        load(write("a.tsv.gz", gzip.compress(TSV.encode())))


def test_a_folder_is_read_in_sorted_order_without_its_clutter(write, load, tmp_path, caplog):
    names = ["a.tmx", "b/c.jsonl", "d.tsv"]
    for name, text in zip(names, [TMX, JSONL, TSV], strict=True):
        write(name, text)
    for name in (".d.tsv.swp", "~$e.xlsx", ".git/f.tsv", "Thumbs.db", "guide.pdf"):
        write(name, b"\xff")
    write("new.csv", "")
    (tmp_path / "b/up").symlink_to(tmp_path)
    assert [row.where.split(",")[0] for row in load(tmp_path)] == [str(tmp_path / n) for n in names]
    assert [message.split()[0] for message in caplog.messages] == [
        str(tmp_path / "guide.pdf"),
        str(tmp_path / "new.csv"),
    ]


def test_aligned_files_are_columns(write, load, tmp_path, caplog):
    write("source.sv", 'kurs\n\n"en\ttenta"\n')
    write("rbmt", "course\n\n\n")
    write("smt.en.gz", gzip.compress(b"class\n\na tenta"))
    write("smt.unknowns", "\n\ntenta\n")
    write("Reference.txt", "course\r\n\r\nan exam\r\n")
    write("nmt.en", "too short\n")
    _, row = load(tmp_path)
    assert (row.where, row.source, row.target) == (f"{tmp_path}, line 3", '"en\ttenta"', "an exam")
    assert (row.candidates, row.unknowns) == ({"rbmt": "", "smt": "a tenta"}, {"smt": ("tenta",)})
    assert "nmt.en" in caplog.text


def test_aligned_files_may_differ_in_their_language_alone(write, outcomes, tmp_path):
    write("corpus.sv", "kurs\n")
    write("corpus.en", "course\n\n")  # An editor may leave an empty line at the end.
    assert outcomes(tmp_path, memory=True) == [PAIR]


def test_misaligned_files_are_refused_with_their_lengths_before_any_row(write, tmp_path):
    write("source", "a\nb\nc\n")
    write("reference", "a\nb\n")
    with pytest.raises(DataError, match="reference has 2, source has 3"):
        next(read([tmp_path], Wanted(())))


def test_plain_text_is_a_memory_of_target_sentences(write, outcomes):
    path = write("news.en", 'Reference\n\n"Yes," he said.\n')
    assert outcomes(path, memory=True) == [("", "Reference"), ("", '"Yes," he said.')]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("pairs.txt", "kurs\tcourse\n", "no 'reference'"),
        ("news.sv", "En kurs.\n", "named as source text"),
        ("page.xml", '<?xml version="1.0"?><html/>', "format is not read"),
        ("old.xls", "anything", "format is not read"),
    ],
)
def test_other_text_is_not_taken_for_target_sentences(write, load, name, text, message):
    with pytest.raises(DataError, match=message):
        load(write(name, text), memory=True)


def test_a_file_is_opened_only_when_its_turn_comes(write, tmp_path):
    rows = read([write("a.tsv", TSV), tmp_path / "gone.tsv"], Wanted(()))
    assert next(rows).source == "kurs"
    with pytest.raises(DataError, match=r"gone\.tsv: cannot be read"):
        next(rows)


def test_a_tsv_loads_no_library_of_another_format(write):
    script = (
        "import pathlib, sys; from training.readers import *;"
        "list(read([pathlib.Path(sys.argv[1])], Wanted(())));"
        "print({'lxml', 'openpyxl'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, write("a.tsv", TSV)]
    assert subprocess.check_output(command, text=True).strip() == "set()"
