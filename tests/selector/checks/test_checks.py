"""What each check names, and what it leaves alone."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from selector.checks import NAMES, Glossary


def _unescape(text):
    return re.sub(r"\\(\\|n|u[0-9a-f]{4})", lambda match: json.loads(f'"{match[0]}"'), text)


LINES = Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines()
CASES = [tuple(map(_unescape, line.split(" ¦ "))) for line in LINES if line[0] != "#"]


@pytest.mark.parametrize("name", [name for name in NAMES if name != "glossary"])
def test_a_broken_candidate_loses_by_name_in_either_column(screen, name):
    cases = [case[1:] for case in CASES if case[0] == name]
    assert cases
    for pair, source, good, bad in cases:
        first, second = screen(pair, source, good, bad), screen(pair, source, bad, good)
        assert (first.usable, first.reason, first.faults[0]) == ((True, False), f"rule:{name}", ())
        assert second.faults == first.faults[::-1], bad


def test_a_large_batch_is_screened_as_its_rows_are_alone(screen_rows):
    for pair in ("en-de", "sv-en", "zh-en"):
        rows = [case[2:] for case in CASES if case[1] == pair] * 2
        assert screen_rows(pair, rows) == [screen_rows(pair, [row])[0] for row in rows]


def test_what_only_looks_like_a_fault_is_not_named(screen_rows):
    for _, pair, source, a, b in (case for case in CASES if case[0] == "sound"):
        for result in screen_rows(pair, [(source, a, b), (source, a, a), (source, b, b)]):
            assert result.faults == ((), ()), source


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("I'm sorry, but I can't help with that request.", "unrelated"),
        ("Error 503: the service is unavailable", "unrelated"),
        ('{"error": "no key"}', "unrelated"),
        ("Кошка спит на диване.", "language"),
        ("The cat cat cat cat cat sleeps.", "loop"),
        ("Here is the translation: The cat is asleep on the sofa.", "chatter"),
        ("The cat is asleep on the <unk>.", "debris"),
    ],
)
def test_a_blatant_fault_is_named_when_every_engine_has_it(screen, text, name):
    assert screen("sv-en", "Katten sover på soffan.", text, text).faults == ((name,), (name,))


SOUND = [
    ("sv-en", "Vi säljer 245 cyklar i {stad}. Butiken öppnar på måndag.",
     "We sell 245 bicycles in {stad}. The shop opens on Monday.",
     "We are selling 245 bikes in {stad}. The store opens on Monday."),
    ("en-ru", "We sell 245 bicycles in {stad}. The shop opens on Monday.",
     "Мы продаём 245 велосипедов в {stad}. Магазин откроется в понедельник.",
     "В {stad} мы продаём 245 велосипедов. Магазин открывается в понедельник."),
    ("zh-de", "我们在{stad}出售245辆自行车。商店星期一开门。",
     "Wir verkaufen 245 Fahrräder in {stad}. Der Laden öffnet am Montag.",
     "In {stad} verkaufen wir 245 Räder. Das Geschäft öffnet am Montag."),
]  # fmt: skip
FAULTS = [
    lambda source, text, n: "\u200b" * n,
    lambda source, text, n: source,
    lambda source, text, n: " ".join([text] * (n + 1)),
    lambda source, text, n: text + f" {text.split()[-1]}" * (n + 2),
    lambda source, text, n: text.replace("245", str(245 + n)),
    lambda source, text, n: text.replace("245", "24.5"),
    lambda source, text, n: text.replace("{stad}", "{city}"),
    lambda source, text, n: text.partition(". ")[0] + ".",
    lambda source, text, n: " ".join([*text.split()[:n], "<unk>", *text.split()[n:]]),
    lambda source, text, n: f"Translation: {text}",
    lambda source, text, n: f"```\n{text}\n```",
    lambda source, text, n: f"Error {400 + n}: the request was refused",
    lambda source, text, n: "Το κατάστημα ανοίγει τη Δευτέρα.",
]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SOUND), st.sampled_from(FAULTS), st.integers(1, 9), *[st.booleans()] * 2)
def test_a_sound_row_with_one_fault_gives_the_sound_candidate(screen, row, fault, n, swap, first):
    pair, source, *texts = row
    good, bad = texts[swap], fault(source, texts[not swap], n)
    result = screen(pair, source, *((good, bad) if first else (bad, good)))
    assert result.usable == (first, not first)


_TEXT = st.text(st.characters() | st.sampled_from("{}<>%@.,:? 019²a设я\ud800"), max_size=30)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["-", "de-en", "en-ja", "xx-yy"]),
    st.lists(st.tuples(*[_TEXT] * 4), min_size=1, max_size=3),
)
def test_any_text_gets_an_answer_that_other_rows_do_not_change(screen_rows, pair, rows):
    results = screen_rows(pair, rows)
    assert all(any(result.usable) for result in results)
    assert results == [screen_rows(pair, [row])[0] for row in rows]


@pytest.mark.parametrize("unit", ["(", "{", "<a ", "1", "1,", '"', "a@", "ab. Ab ", "a\u0301"])
def test_long_runs_of_one_sign_get_an_answer(screen, unit):
    text, glossary = unit * (4000 // len(unit)), Glossary([("ab", "cd")])
    result = screen("en-de", f"See 5 {text}", f"Siehe 6 {text}", text[:2000], glossary=glossary)
    assert any(result.usable)
