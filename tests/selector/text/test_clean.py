import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selector.text.clean import clean, compose


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("\ufeffho\u0308gskola \r", "högskola"),
        ("don &apos;t e @-@ mail &lt;b&gt; &#91;1&#93;", "don't e-mail <b> [1]"),
        ("l&apos; eau qu' il", "l'eau qu'il"),
        ("a\x00b\tc\ud83d", "a b c"),
        ("the students' 'term' & a @ b", "the students' 'term' & a @ b"),
    ],
)
def test_forms_of_one_text_get_one_spelling(text, cleaned):
    assert clean(text) == cleaned


@given(st.text(st.characters() | st.sampled_from("&@-' \0\u0308\ud800")))
def test_cleaned_text_is_composed_encodable_and_free_of_control_characters(text):
    cleaned = clean(text)
    assert unicodedata.is_normalized("NFC", cleaned) and cleaned == cleaned.strip()
    assert min(cleaned.encode(), default=32) >= 32


def test_long_text_is_composed_like_short_text():
    text = "En högskola på ön, 한국어 tiếng Việt. " * 200
    assert compose(unicodedata.normalize("NFD", text)) == text
