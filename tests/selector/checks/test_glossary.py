"""Reading a glossary, and holding candidates to it."""

import pickle

import pytest

from selector.checks import Glossary, read_glossary
from selector.errors import DataError


@pytest.mark.parametrize(
    ("pair", "term", "translation", "source", "good", "bad"),
    [
        (
            "sv-en",
            "tentamen",
            "exam",
            "Tentamen är i maj.",
            "The exams are in May.",
            "The test is in May.",
        ),
        (
            "sv-en",
            "kurs",
            "course",
            "Kurserna är fulla.",
            "The courses are full.",
            "The classes are full.",
        ),
        (
            "en-de",
            "account",
            "Konto",
            "Open your accounts.",
            "Öffnen Sie Ihre Benutzerkonten.",
            "Öffnen Sie Ihre Zugänge.",
        ),
        ("en-de", "book", "Buch", "Sort the books.",
         "Sortiere die Bücher.", "Sortiere die Bände."),
        (
            "en-ru",
            "hard disk",
            "жёсткий диск",
            "There is no hard disk.",
            "Нет жесткого диска.",
            "Нет винчестера.",
        ),
        ("ru-en", "папка", "folder", "Откройте папку.",
         "Open the folder.", "Open the directory."),
        (
            "zh-en",
            "文件夹",
            "folder",
            "请打开文件夹。",
            "Please open the folder.",
            "Please open the directory.",
        ),
        (
            "en-ja",
            "folder",
            "フォルダー",
            "Open the folder.",
            "フォルダーを開きます。",
            "ディレクトリを開きます。",
        ),
        ("en-ar", "folder", "مجلد", "Open the folder.",
         "افتح المجلد.", "افتح الدليل."),
        (
            "en-de",
            "Cloud Desk",
            "Cloud Desk",
            "Start Cloud Desk now.",
            "Starte jetzt Cloud Desk.",
            "Starte jetzt Cloud-Tisch.",
        ),
    ],
)  # fmt: skip
def test_a_required_term_may_be_inflected(screen, pair, term, translation, source, good, bad):
    result = screen(pair, source, good, bad, glossary=Glossary([(term, translation)]))
    assert result.faults == ((), ("glossary",))


def test_alternatives_longer_terms_and_other_words_raise_no_alarm(screen):
    pairs = [
        ("car", "Auto"),
        ("car", "Wagen"),
        ("key", "Taste"),
        ("car key", "Schlüssel"),
        ("IT", "EDV"),
    ]
    glossary = pickle.loads(pickle.dumps(Glossary(pairs)))
    for source, text in [
        ("The car is red.", "Der Wagen ist rot."),
        ("I lost the car key.", "Ich habe den Schlüssel verloren."),
        ("The card is red.", "Die Karte ist rot."),
        ("We like it.", "Wir mögen es."),
    ]:
        assert screen("en-de", source, text, text, glossary=glossary).faults == ((), ())


@pytest.mark.parametrize(
    "data",
    [
        b"kurs\tcourse\nprov, muntligt\toral exam\n",
        'source,target\r\nkurs,course\r\n"prov, muntligt",oral exam'.encode("utf-8-sig"),
        "Ordlista;\n;\nsv;en\nkurs;course\n\nprov, muntligt;oral exam\n".encode("utf-16"),
        b"Term\tTranslation\tNote\nkurs\tcourse\tnot class\nprov, muntligt\toral exam\n",
        b'x\t"y\nkurs\tcourse\tnote\nprov, muntligt\toral exam\n',
        b"target\tsource\ncourse\tkurs\noral exam\tprov, muntligt\n",
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, data):
    (path := tmp_path / "terms.csv").write_bytes(data)
    terms = read_glossary(path).find("source term sv: kurs och prov, muntligt", "sv")
    assert [term.translations for term in terms] == [["course"], ["oral exam"]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "has no terms"),
        (b"kurs course\n", "has no terms"),
        (b"kurs\tcourse\nprov\n", "line 2"),
        (b"kurs,course\nprov, muntligt,oral exam\n", "line 2"),
        ("år\tyear\n".encode("cp1252"), "UTF-8"),
        (None, "cannot read"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, data, message):
    if data is not None:
        (tmp_path / "terms.csv").write_bytes(data)
    with pytest.raises(DataError, match=message):
        read_glossary(tmp_path / "terms.csv")
