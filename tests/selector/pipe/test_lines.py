import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selector import DataError
from selector.pipe import lines
from selector.pipe.answers import Answerer
from selector.pipe.formats import Format
from selector.pipe.lines import Chunk, chunks

BOM = b"\xef\xbb\xbf"
SCRAPS = [b"\n", b"\n", b"\r", b"\t", b"\t", b" ", b"a", b"*b", b"\xc3\xa5", b"\xff", b"\0", BOM]
some_bytes = st.lists(st.sampled_from(SCRAPS), max_size=30).map(b"".join)


def split(data):
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    found = [re.sub(b"^(%s)+" % BOM, b"", line) for line in data.split(b"\n")]
    return found if found[-1] else found[:-1]


@given(files=st.lists(some_bytes, min_size=1, max_size=3), at_once=st.integers(1, 9))
def test_lines_come_side_by_side_wherever_the_reads_cut_them(tmp_path_factory, files, at_once):
    paths = [tmp_path_factory.getbasetemp() / f"column-{at}" for at in range(len(files))]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    read, refused = [], False
    with patch.object(lines, "_READ", at_once):
        try:
            for chunk in chunks(list(map(str, paths))):
                assert chunk.number == len(read) + 1
                read += zip(*chunk.columns, strict=True)
        except DataError:
            refused = True
    assert read == list(zip(*map(split, files), strict=False))
    assert refused == (len({len(split(data)) for data in files}) > 1)


@pytest.mark.parametrize("kind", ["tsv", "jsonl"])
@given(data=some_bytes | st.binary(), output=st.sampled_from(["text", "tsv", "jsonl"]))
def test_any_bytes_give_one_line_out_for_each_line_in(selector, kind, data, output):
    given_lines = data.split(b"\n")
    answerer = Answerer(selector, Format(selector.engines, kind, output), keep_going=True)
    written = answerer(Chunk(1, [given_lines])).output.split(b"\n")[:-1]
    assert len(written) == len(given_lines)
    for line, answer in zip(given_lines, written, strict=True):
        if output == "text" and answer:
            assert answer in line.removesuffix(b"\r").split(b"\t")[1:]
