"""Reading a glossary as people save it."""

import pytest

from selector import DataError, Selector
from selector.glossary import read_terms

TERMS = [("account", "Konto"), ("car", "Auto")]


@pytest.fixture
def read(tmp_path):
    def read(data, languages=("en", "de")):
        (path := tmp_path / "terms.csv").write_bytes(data.encode() if type(data) is str else data)
        return read_terms(path, *languages)

    return read


@pytest.mark.parametrize("languages", [("sv", "en"), ("", "")])
@pytest.mark.parametrize(
    "data",
    [
        b"kurs\tcourse\nprov, muntligt\toral exam\n",
        b"kurs\tcourse\rprov, muntligt\toral exam\r",
        'source,target\r\nkurs,course\r\n"prov, muntligt",oral exam'.encode("utf-8-sig"),
        "Ordlista;\n;\nsv;en\nkurs;course\n\nprov, muntligt;oral exam\n".encode("utf-16"),
        b"Term\tTranslation\tNote\nkurs\tcourse\tnot class\nprov, muntligt\toral exam\n",
        b'# Ours\nkurs\tcourse\t5" wide\nprov, muntligt\toral exam\n',
        b"target\tsource\ncourse\tkurs\noral exam\tprov, muntligt\n",
        b"source;target\nkurs;course\ntarget;source\noral exam;prov, muntligt\n",
    ],
)
def test_a_file_is_read_as_people_save_it(read, data, languages):
    assert read(data, languages) == [("kurs", "course"), ("prov, muntligt", "oral exam")]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text",
    [
        "ID,English,German\n1,account,Konto\n2,car,Auto",
        "de,en\nKonto,account\nAuto,car",
        "DE,EN\nKonto,account\nAuto,car",
        "en,fr,de\naccount,compte,Konto\nbike,vélo,\ncar,,Auto",
        "Deutsch,Englisch\nKonto,account\nAuto,car",
        "Source (de),Target (en)\nKonto,account\nAuto,car",
        "No,de_DE,en-US,German (definition)\n1,Konto,account,Geld\n2,Auto,car,",
        "German (Germany),English_United_States\nKonto,account\nAuto,car",
        "Term,Definition,German\naccount,money,Konto\ncar,wheels,Auto",
        "Term,Translation,Source\naccount,Konto,Duden\ncar,Auto,",
        "Client,Acme\nDate,May\n\neng,deu\naccount,Konto\ncar,Auto",
    ],
)
def test_the_header_tells_the_columns(read, text, separator):
    assert read(text.replace(",", separator)) == TERMS


@pytest.mark.parametrize("at", [0, 1, 2])
@pytest.mark.parametrize(
    "pair",
    [
        ("AI", "KI"),
        ("IT", "ES"),
        ("to", "an"),
        ("term", "Begriff"),
        ("translation", "Übersetzung"),
        ("source text", "Quelle"),
        ("English", "Englisch"),
        ("German", "Deutsch"),
        ("target group", "Zielgruppe"),
    ],
)
def test_terms_that_look_like_a_header_are_terms(read, pair, at):
    terms = [*TERMS[:at], pair, *TERMS[at:]]
    assert read("\n".join(map(",".join, terms))) == terms


def test_a_row_number_is_not_indonesian(read):
    assert read("ID,English,Indonesian\n1,car,mobil", ("en", "id")) == [("car", "mobil")]
    assert read("ID,English,German\n1,car,Auto", ("", "")) == [("car", "Auto")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "has no terms"),
        (b"account Konto\n", "has no terms"),
        (b"account\tKonto\ncar\n", "line 2"),
        (b"account,Konto\ncar, red,Auto\n", "line 2"),
        (b"en,de\ncar, red,Auto\n", "line 2"),
        (b"en,fr\ncar,voiture\n", "line 1: .* no column for de"),
        (b"Nr;Englanti;Saksa\n1;car;Auto\n", "holds numbers"),
        (b"account,Konto\ncar,Auto\nen,de\nfox,Fuchs\n", "line 3: a header with terms above"),
        ("door\tTür\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(read, data, message):
    with pytest.raises(DataError, match=message):
        read(data)


def test_three_languages_need_the_pair(read):
    with pytest.raises(DataError, match="--source-lang"):
        read("en,fr,de\ncar,voiture,Auto", ("", ""))


def test_the_selector_reads_it_in_its_own_direction(tmp_path):
    (path := tmp_path / "terms.csv").write_text("de,en\nWagen,car\n")
    selector = Selector.load(glossary=path, source_lang="en", target_lang="de")
    choice = selector.choose("The car is red.", "Das Auto ist rot.", "Der Wagen ist rot.")
    assert (choice.engine, choice.reason) == ("smt", "rule:glossary")
    with pytest.raises(DataError, match="cannot be read"):
        Selector.load(glossary=tmp_path / "none.csv")
