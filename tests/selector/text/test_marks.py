import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selector.text.marks import remove_marks
from selector.text.row import prepare


@pytest.mark.parametrize(
    ("source", "candidate", "text", "words"),
    [
        ("en tentamen", "a tentamen|UNK|UNK|UNK ", "a tentamen ", ["tentamen"]),
        ("en tentamen", "a UNKtentamen", "a tentamen", ["tentamen"]),
        ("i Umeå 2024", "in UNKUmeå UNK2024", "in Umeå 2024", ["Umeå", "2024"]),
        ("3 §", "UNK§ 3", "§ 3", ["§"]),
        ("en tentamen", "a UNKtentamen|UNK|UNK", "a tentamen", ["tentamen"]),
        ("Umeå, då", "UNKUmeå|UNK UNK,|UNK då|UNK.", "Umeå , då.", ["Umeå", ",", "då"]),
        ("UNKNOWN", "UNKNOWN|UNK", "UNKNOWN", ["UNKNOWN"]),
        ('"a" [', "UNK&quot; a UNK&#91;", "&quot; a &#91;", ["&quot;", "&#91;"]),
        ("a &amp; b", "a UNK& b UNK&amp;.", "a & b &amp;.", ["&", "&amp;"]),
        ("ja; nej...", "yes UNK; no UNK... ", "yes ; no ... ", [";", "..."]),
        ("e-post", "(UNKe-post), UNKe-UNKpost.", "(e-post), e-post.", ["e-post", "e", "post"]),
        ("2.2.3 -7,5", "UNK2.2.3 UNK-7,5, x", "2.2.3 -7,5, x", ["2.2.3", "-7,5"]),
        ("x", "UNKt.ex. 3 UNKin- UNKut. Ok", "t.ex. 3 in- ut. Ok", ["t.ex.", "in-", "ut"]),
        ("l'a Bo's", "UNKl&apos; UNK&apos;s", "l&apos; &apos;s", ["l&apos;", "&apos;s"]),
        ("x", "*किताब UNKहिन्दी।", "किताब हिन्दी।", ["हिन्दी", "किताब"]),
        ("x", "*كَتَبَ *می\u200cرود *น้ำ", "كَتَبَ می\u200cرود น้ำ", ["كَتَبَ", "می\u200cرود", "น้ำ"]),
        ("x", "*tentamen, @kurs #be", "tentamen, kurs be", ["tentamen", "kurs", "be"]),
        ('"Ey,', '"*Ey,', '"Ey,', ["Ey"]),
        ("ho\u0308g", "*ho\u0308g", "ho\u0308g", ["ho\u0308g"]),
        ("90 km/h, 12h", "90 km/*h, 12*h", "90 km/h, 12h", ["h", "h"]),
        ("@xavi #lunes", "@*xavi #*lunes", "@xavi #lunes", ["xavi", "lunes"]),
        ("*muy* blorgo", "*very* *blorgo", "*very* blorgo", ["blorgo"]),
        ("**blorgo**", "***blorgo**", "**blorgo**", ["blorgo"]),
    ],
)
def test_a_mark_is_counted_and_removed(source, candidate, text, words):
    assert remove_marks(candidate, source) == (text, words)


@pytest.mark.parametrize(
    ("source", "candidate"),
    [
        ("okänd", "UNKNOWN, UNK, <UNK>"),
        ("x", "C# 2*3 a@b.se # 1 #1 * a*b example.se/#top"),
        ("ja, x.", "the UNK, a UNK. UNK-based UNK's"),
        ("x", "की*ताब"),
        ("2×n", "2*n"),
        ("2*n /*x*/", "2*n /*x*/"),
        ("#kurs @anna", "#course @anna"),
        ("*obs* **fet**", "*obs* **fet**"),
        ("UNKs a|UNK", "UNKs a|UNK"),
    ],
)
def test_ordinary_text_is_left_alone(source, candidate):
    assert remove_marks(candidate, source) == (candidate, [])


scraps = st.sampled_from([*'*@#| /_1aÅ§".-\u0308', "&apos;", "UNK", "|UNK", "kurs"])
texts = st.lists(scraps, max_size=12).map("".join)


@given(texts, texts)
def test_nothing_but_marks_is_ever_removed(candidate, source):
    text, words = remove_marks(candidate, source)
    assert re.sub("[*@#|UNK]", "", text) == re.sub("[*@#|UNK]", "", candidate)
    assert all(word in text for word in words)
    assert (text == candidate) == (not words)


@given(texts)
def test_a_copy_of_the_source_has_no_marks(source):
    assert remove_marks(source, source) == (source, [])


def test_no_evidence_differs_from_an_empty_list():
    row = prepare("a b", ["a", "*a b", "a"], [None, ["b"], []])
    assert row.unknowns == (None, ["a", "b"], [])


def test_a_word_that_is_marked_and_listed_counts_once_for_each_time_that_it_occurs():
    row = prepare("kurs kurs ön", ["UNKKurs UNKkurs"], [["kurs", "ön", "kurs", "kurs"]])
    assert row.unknowns == (["Kurs", "kurs", "ön", "kurs"],)
