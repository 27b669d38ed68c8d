import subprocess
import sys

import pytest

from selector.errors import UsageError
from selector.languages import agree, closest, conflict, language, normalise


@pytest.mark.parametrize(
    ("standard", "spellings"),
    {
        "sv": "SV swe",
        "en": "eng",
        "de": "ger deu",
        "ja": "jpn",
        "zh": "zho cmn chi",
        "nb": "no nob nor",
        "nb-NO": "no_no",
        "he": "iw heb",
        "fil": "tl tgl",
        "pt-BR": "pt_br por-BR",
        "zh-Hant": "zh-hant cmn_Hant zh-CHT",
    }.items(),
)
def test_a_tag_has_one_spelling(standard, spellings):
    for tag in (standard, *spellings.split()):
        assert normalise(tag) == standard
        assert language(tag) == standard.partition("-")[0]


@pytest.mark.parametrize("tag", ["English", "Thai", "en_text", "sv,en", ""])
def test_what_is_no_tag_is_refused_with_a_hint(tag):
    with pytest.raises(UsageError, match="such as en, sv"):
        normalise(tag)


@pytest.mark.parametrize(
    "pair",
    ["pt pt-BR", "zh zh-TW", "zh-TW zh-Hant", "zh-CN zh-Hans", "sr-Latn sr-Latn-RS", "no nob",
     "en-GB en_us", "es-419 es-MX", "de-DE de-DE-1996"],
)  # fmt: skip
def test_tags_that_agree(pair):
    a, b = pair.split()
    assert agree(a, b) and agree(b, a) and not conflict(a, b)


@pytest.mark.parametrize(
    "pair",
    ["sv en", "nb nn", "pt-BR pt-PT", "fr-CA fr-FR", "es-419 es-ES", "zh-TW zh-CN", "zh-Hant zh-CN",
     "sr-Latn sr-Cyrl", "en en_text", "en en-text", "en-GB en-text"],
)  # fmt: skip
def test_tags_that_conflict(pair):
    a, b = pair.split()
    assert conflict(a, b) and conflict(b, a) and not agree(a, b)


def test_a_missing_tag_neither_agrees_nor_conflicts():
    assert not agree(None, "en") and not conflict("en", None)


def test_the_exact_tag_is_closest():
    assert closest(["en-US", "EN_gb", "sv"], "en-GB") == ["EN_gb"]
    assert closest(["pt-PT", "pt"], "pt-BR") == ["pt"]


def test_two_letter_codes_do_not_import_langcodes():
    code = (
        "import sys; from selector.languages import *;"
        "normalise('SV'); agree('no', 'nb'); agree('sv', 'en'); print('langcodes' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
