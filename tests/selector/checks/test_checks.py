"""What each check names, and what it leaves alone."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from selector import Selector
from selector.checks import NAMES, Glossary
from selector.checks.fitted import judge

_selector = cache(Selector.load)


def _unescape(text):
    return re.sub(r"\\(\\|n|u[0-9a-f]{4})", lambda match: json.loads(f'"{match[0]}"'), text)


LINES = Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines()
CASES = [tuple(map(_unescape, line.split(" ¦ "))) for line in LINES if line[0] != "#"]


EXACT = "empty", "number", "markup", "address", "debris", "layout"
FITTED = [case for case in CASES if case[0] not in (*EXACT, "sound")]


@pytest.mark.parametrize("name", EXACT)
def test_a_rule_names_its_fault_in_either_column(screen, name):
    cases = [case[1:] for case in CASES if case[0] == name]
    assert cases
    for pair, source, good, bad in cases:
        first, second = screen(pair, source, good, bad), screen(pair, source, bad, good)
        assert (first.usable, first.faults[0]) == ((True, False), ()), bad
        assert name in first.faults[1], bad
        assert second.faults == first.faults[::-1], bad


def test_the_network_names_most_faults_of_degree_and_never_the_sound_rival(screen):
    found = [(name, screen(*case).faults) for name, *case in FITTED]
    assert not any(faults[0] for _, faults in found)
    named = [name for name, faults in found if name in faults[1]]
    assert len(named) > 0.8 * len(FITTED)
    assert {*named} >= {*NAMES} - {*EXACT, "glossary", "name"}


def test_what_the_network_only_doubts_still_loses():
    wrong = []
    for _, pair, source, good, bad in FITTED:
        languages = dict(zip(("source_lang", "target_lang"), pair.split("-"), strict=True))
        wrong += [bad] * (_selector(**languages).choose(source, bad, good).text != good)
    assert len(wrong) <= 0.02 * len(FITTED), wrong


def test_a_large_batch_is_screened_as_its_rows_are_alone(screen_rows):
    for pair in ("en-de", "sv-en", "zh-en"):
        rows = [case[2:] for case in CASES if case[1] == pair] * 2
        assert screen_rows(pair, rows) == [screen_rows(pair, [row])[0] for row in rows]


def test_what_only_looks_like_a_fault_is_named_by_no_rule_and_seldom_by_the_network(screen_rows):
    sound, named = [case for case in CASES if case[0] == "sound"], {}
    for _, pair, source, a, b in sound:
        results = screen_rows(pair, [(source, a, b), (source, a, a), (source, b, b)])
        if faults := {fault for each in results for own in each.faults for fault in own}:
            named[source] = faults
    assert all(faults <= {*judge.CLASSES} for faults in named.values()), named
    assert len(named) < 0.1 * len(sound), named


@pytest.mark.parametrize("pair", ["sv-en", "-"])
@pytest.mark.parametrize("rival", ["", "Kursen ger 15 poäng."])
def test_a_copied_sentence_is_named_with_no_rival_to_show_it(screen, pair, rival):
    source = "Kursen ger 15 poäng."
    assert screen(pair, source, source, rival).faults[0] == ("untranslated",)


def test_an_empty_rival_does_not_make_a_message_look_sound(screen):
    result = screen("sv-en", "Katten sover på soffan.", "Error 503: the service is unavailable", "")
    assert result.faults == (("unrelated",), ("empty",))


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
    st.sampled_from(["-", "de-en", "en-ja", "sw-th"]),
    st.lists(st.tuples(*[_TEXT] * 4), min_size=1, max_size=3),
)
def test_any_text_gets_an_answer_that_other_rows_do_not_change(screen_rows, pair, rows):
    results = screen_rows(pair, rows)
    assert all(any(result.usable) for result in results)
    assert results == [screen_rows(pair, [row])[0] for row in rows]


@pytest.mark.parametrize(
    "unit", ["(", "{", "<a ", "1", "1,", '"', "a@", "ab. Ab ", "a\u0301", *"%&_\n`$"]
)
def test_long_runs_of_one_sign_get_an_answer(screen, unit):
    text, glossary = unit * (4000 // len(unit)), Glossary([("ab", "cd")])
    result = screen("en-de", f"See 5 {text}", f"Siehe 6 {text}", text[:2000], glossary=glossary)
    assert any(result.usable)


def test_long_prose_may_be_divided_anew_but_keeps_its_empty_lines(screen):
    source, text = (
        " ".join([each] * 10) for each in ("Det regnar hela dagen.", "It rains all day.")
    )

    def has_lost(gap):
        result = screen("sv-en", f"{source}{gap}Ja.", f"{text} Yes.", f"{text}{gap}Yes.")
        return "layout" in result.faults[0]

    assert has_lost("\n\n") and not has_lost("\n")
