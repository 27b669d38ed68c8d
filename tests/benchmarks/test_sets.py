import json

import pytest

from benchmarks.sets import BenchmarkSet, load
from selector.errors import DataError, UsageError

INDEX = {
    "news": {"kind": "even", "pair": "de-en", "engines": ["rbmt", "smt"]},
    "wiki": {"kind": "even", "pair": "sv-en", "engines": ["a", "b"]},
    "edited": {"kind": "edits", "pair": "en-de", "engines": ["smt", "nmt"], "file": "manuals"},
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "index.json").write_text(json.dumps(INDEX))
    for name in ("news", "wiki", "manuals"):
        (tmp_path / f"{name}.tsv").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["even"], ["news", "wiki"]),
        (["edited", "wiki", "even"], ["edited", "wiki", "news"]),
        ([], ["news", "wiki", "edited"]),
    ],
)
def test_names_and_kinds_give_each_set_once_in_the_order_asked(folder, names, expected):
    assert [each.name for each in load(folder, names)] == expected


def test_a_set_can_name_its_file(folder):
    assert load(folder, ["edited"]) == [
        BenchmarkSet("edited", "edits", "en", "de", ("smt", "nmt"), folder / "manuals.tsv")
    ]


def test_an_unknown_name_is_answered_with_the_known_ones(folder):
    with pytest.raises(UsageError, match=r"'odd'.*edited, edits, even, news, wiki"):
        load(folder, ["even", "odd"])


@pytest.mark.parametrize("name", ["index.json", "wiki.tsv"])
def test_a_missing_file_is_named_with_the_remedy(folder, name):
    (folder / name).unlink()
    with pytest.raises(DataError, match=f"{name}.*make data"):
        load(folder, ["even"])


@pytest.mark.parametrize("text", ["{", "[]", '{"news": 1}', '{"news": {"kind": "even"}}'])
def test_a_damaged_index_says_what_was_expected(folder, text):
    (folder / "index.json").write_text(text)
    with pytest.raises(DataError, match=r"index\.json: expected JSON"):
        load(folder, [])
