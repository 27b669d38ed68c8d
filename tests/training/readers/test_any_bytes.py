"""Whatever a file holds, reading it gives records or a DataError."""

import gzip
import io
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from selector.errors import DataError
from training.readers import Record, Wanted, read

fuzz = settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def workbook_parts():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["source", "reference", "propensity"])
    book.active.append(["kurs", "course", 0.5])
    book.save(stream)
    with zipfile.ZipFile(stream) as archive:
        # The properties hold the time of day.
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


TSV = b'sv\trbmt\tsmt\tpost_edit\tedited_from\tpropensity\n"a ""b"""\tc\td\t"e\nf"\tsmt\t0,5\n'
XLIFF = (
    b'<xliff version="1.2"><file source-language="sv" target-language="en"><trans-unit id="1">'
    b'<source>a</source><seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>'
    b'<target state="final"><mrk mtype="seg" mid="1">b<x/></mrk></target>'
    b'<alt-trans origin="smt"><target>c</target></alt-trans></trans-unit></file></xliff>'
)
WORKBOOK = workbook_parts()
SAMPLES = {
    "a.tsv": TSV,
    "a.csv": TSV.replace(b"\t", b";"),
    "a.txt": TSV.decode().encode("utf-16"),
    "a.tsv.gz": gzip.compress(TSV, mtime=0),
    "a.jsonl": b'{"source": "a", "reference": "\\u00e5", "smt_unknowns": ["b"], "propensity": 1}\n',
    "a.tmx": b'<?xml version="1.0" encoding="utf-8"?><!DOCTYPE tmx SYSTEM "a.dtd"><tmx><body><tu>'
    b'<tuv xml:lang="sv"><seg>a</seg></tuv><tuv xml:lang="en-GB"><seg>b<ph>c</ph></seg></tuv>'
    b"</tu></body></tmx>",
    "a.xlf": XLIFF,
    "b.xlf": b'<xliff version="2.0" srcLang="sv" trgLang="en"><file><unit><matches>'
    b'<match origin="smt"><source>a</source><target>c</target></match></matches><segment>'
    b'<source>a</source><target>b<cp hex="D7FF"/></target></segment></unit></file></xliff>',
    "a.mqxlz": zipped({"document.mqxliff": XLIFF}),
    "a.xlsx": zipped(WORKBOOK),
}
PIECES = st.binary(max_size=4) | st.sampled_from([bytes([c]) for c in b'\t\n\r",;<>&-_/{[x9\0'])


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 1, 1, 2, 8, len(content)]))
        content = content[:start] + draw(PIECES) + content[end:]
    return content


def check(path, memory=False):
    with suppress(DataError):
        for row in read([path], Wanted(("rbmt", "smt"), "sv", "en", memory)):
            assert row.where.startswith(str(path))
            if isinstance(row, Record):
                assert row.target.strip().encode() or row.scores or row.score is not None
                assert row.propensity is None or 0 < row.propensity <= 1


@pytest.mark.parametrize("name", SAMPLES)
def test_the_samples_are_sound_before_the_damage(write, load, name):
    assert [type(row) for row in load(write(name, SAMPLES[name]))] == [Record]


@pytest.mark.parametrize("name", SAMPLES)
@fuzz
@given(data=st.data(), memory=st.booleans())
def test_a_damaged_file_gives_records_or_a_data_error(write, name, data, memory):
    check(write(name, data.draw(damaged(SAMPLES[name]) | st.binary())), memory)


@fuzz
@given(data=st.data(), part=st.sampled_from(sorted(WORKBOOK)))
def test_a_damaged_part_of_a_workbook_gives_records_or_a_data_error(write, data, part):
    check(write("a.xlsx", zipped(WORKBOOK | {part: data.draw(damaged(WORKBOOK[part]))})))


@fuzz
@given(header=st.lists(st.from_regex(r"[a-zA-Z0-9_-]{0,12}", fullmatch=True) | st.text()))
def test_any_header_gives_records_or_a_data_error(write, header):
    check(write("a.tsv", "\t".join(header) + "\n" + "\t".join("x" * len(header))))
