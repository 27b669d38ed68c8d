"""Holding candidates to a glossary."""

import pickle

import pytest

from selector.checks import Glossary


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
