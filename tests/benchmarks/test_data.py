import hashlib
import json
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from benchmarks.data import CATALOGUE, Recipe, build, main
from benchmarks.sets import BenchmarkSet, load
from selector.errors import DataError

FILES = {
    "dev.sv": "En öl\nTvå prov\n",
    "dev.rbmt": "One beer\nTwo samples\n",
    "dev.en": "A beer\nTwo tests\n",
    "test.sv": "Det går\n",
    "test.rbmt": "It&#39;s walking\n",
    "test.en": "It works",
}
COLUMNS = {
    "source": ["dev.sv", "test.sv"],
    "rbmt": ["dev.rbmt", "test.rbmt"],
    "reference": ["dev.en", "test.en"],
}


class CuttingHandler(SimpleHTTPRequestHandler):
    """Hangs up in the middle of a file that starts with CUT."""

    def copyfile(self, source, outputfile):
        body = source.read()
        outputfile.write(body[:3] if body.startswith(b"CUT") else body)


@pytest.fixture
def served(tmp_path):
    (tmp_path / "served").mkdir()
    return tmp_path / "served"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "new" / "data"


@pytest.fixture
def offer(tmp_path, served, monkeypatch):
    """Serves FILES, with any changes, on loopback and returns a catalogue that pins them."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def offer(changes=None, **options):
        checksums = {}
        for name, text in (FILES | (changes or {})).items():
            (served / name).write_bytes(text.encode())
            checksums[name] = hashlib.sha256(text.encode()).hexdigest()
        contents = {
            "sets": {"tiny": {"kind": "even", "pair": "sv-en", "columns": COLUMNS, **options}},
            "sha256": {f"http://127.0.0.1:{server.server_port}/": checksums},
        }
        catalogue = tmp_path / "sets.json"
        catalogue.write_text(json.dumps(contents))
        return catalogue

    with HTTPServer(("127.0.0.1", 0), partial(CuttingHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield offer
        server.shutdown()


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "downloads"}


def test_the_parts_of_a_set_are_joined_under_one_header(offer, folder):
    build(folder, offer())
    assert (folder / "tiny.tsv").read_bytes().decode() == (
        "source\trbmt\treference\n"
        "En öl\tOne beer\tA beer\n"
        "Två prov\tTwo samples\tTwo tests\n"
        "Det går\tIt&#39;s walking\tIt works\n"
    )


def test_the_command_fills_data_with_sets_that_load(offer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main([], offer()) == 0
    data = tmp_path / "data"
    assert set(files_in(data)) == {"index.json", "tiny.tsv"}
    assert load(data, ["even"]) == [
        BenchmarkSet("tiny", "even", "sv", "en", ("rbmt",), data / "tiny.tsv")
    ]


def test_html_escapes_are_undone_where_the_set_asks_for_it(offer, folder):
    build(folder, offer(unescape_html=True))
    assert b"\tIt's walking\t" in (folder / "tiny.tsv").read_bytes()


def test_white_space_and_quotes_are_kept_and_only_a_newline_ends_a_line(offer, folder):
    odd = ' "It  is\u2028walking\f '
    build(folder, offer({"test.rbmt": odd + "\n"}))
    assert f"\t{odd}\t".encode() in (folder / "tiny.tsv").read_bytes()


def test_a_second_run_fetches_only_what_is_damaged(offer, served, folder):
    catalogue = offer()
    build(folder, catalogue)
    before = files_in(folder)
    (folder / "downloads" / "dev.sv").write_text("damaged")
    for name in FILES.keys() - {"dev.sv"}:
        (served / name).unlink()
    build(folder, catalogue)
    assert files_in(folder) == before


def test_a_failed_download_names_its_address_and_exits_1(offer, served, folder, capsys):
    catalogue = offer()
    (served / "test.en").unlink()
    assert main([str(folder)], catalogue) == 1
    assert re.search(r"Cannot download http://\S+/test.en: 404", capsys.readouterr().err)
    assert files_in(folder) == {}


def test_a_download_that_breaks_off_leaves_no_part_behind(offer, folder):
    with pytest.raises(DataError, match=r"/dev\.sv"):
        build(folder, offer({"dev.sv": "CUT short\nhere\n"}))
    assert list(folder.rglob("*")) == [folder / "downloads"]


def test_a_file_with_the_wrong_checksum_is_not_kept(offer, served, folder):
    catalogue = offer()
    (served / "dev.sv").write_text("Annan\ntext\n")
    with pytest.raises(DataError, match=r"/dev\.sv has the wrong checksum"):
        build(folder, catalogue)
    assert list(folder.rglob("*")) == [folder / "downloads"]


def test_unequal_parts_are_refused_even_if_the_totals_agree(offer, folder):
    build(folder, offer())
    before = files_in(folder)
    with pytest.raises(DataError, match=r"tiny: .* dev\.sv has 2, dev\.rbmt has 1"):
        build(folder, offer({"dev.rbmt": "one\n", "test.rbmt": "two\nthree\n"}))
    assert files_in(folder) == before


@pytest.mark.parametrize("separator", ["\t", "&#9;", "&#10;"])
def test_a_separator_inside_a_sentence_is_refused(offer, folder, separator):
    with pytest.raises(DataError, match=r"dev\.rbmt, line 2"):
        build(folder, offer({"dev.rbmt": f"one\ntwo{separator}three\n"}, unescape_html=True))


def test_a_folder_that_cannot_be_made_gets_a_message(offer, tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert main([str(tmp_path / "taken")], offer()) == 1
    assert "Cannot write to" in capsys.readouterr().err


def test_the_catalogue_pins_each_file_it_uses_once_by_commit_and_checksum():
    contents = json.loads(CATALOGUE.read_bytes())
    recipes = [Recipe(**entry) for entry in contents["sets"].values()]
    used = {name for recipe in recipes for files in recipe.columns.values() for name in files}
    assert sorted(name for files in contents["sha256"].values() for name in files) == sorted(used)
    for address, files in contents["sha256"].items():
        assert re.fullmatch(r"https://.+/[0-9a-f]{40}/.+/", address)
        assert all(re.fullmatch(r"[0-9a-f]{64}", sha256) for sha256 in files.values())
