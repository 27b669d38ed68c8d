"""Which candidates are left, and why."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.recipes.checks.examples import inputs
from selector import Selector
from selector.checks import Checker
from selector.checks.fitted import judge
from selector.checks.fitted.description import runs
from selector.checks.fitted.vocabulary import vocabulary
from selector.checks.rules import scanner
from selector.checks.rules.rule import Rule, as_written
from selector.errors import UsageError

SOURCE = "Bron byggdes 1937 av staden."
GOOD, OTHER = "The bridge was built in 1937 by the city.", "The town built the bridge in 1937."
WRONG_YEAR = "The bridge was built in 1973 by the city."


@pytest.mark.parametrize(
    ("candidates", "usable", "reason"),
    [
        ((GOOD, OTHER), (True, True), None),
        ((GOOD, GOOD), (True, False), "rule:equal"),
        (("", " "), (True, False), "rule:equal"),
        (("", SOURCE), (False, True), "rule:empty"),
        ((SOURCE, WRONG_YEAR), (False, True), "rule:untranslated"),
        ((GOOD, GOOD, ""), (True, False, False), "rule:empty"),
        (("", WRONG_YEAR, GOOD), (False, False, True), "rule:number"),
        ((GOOD, WRONG_YEAR, OTHER), (True, False, True), None),
        ((WRONG_YEAR + " <unk>", WRONG_YEAR), (False, True), "rule:debris"),
        ((WRONG_YEAR, OTHER.replace("1937", "1939")), (True, True), None),
        ((GOOD, GOOD.replace("city", "*city")), (True, True), None),
    ],
)
def test_the_least_grave_candidates_are_left(screen, candidates, usable, reason):
    assert screen("sv-en", SOURCE, *candidates)[1:] == (usable, reason)


def test_of_equal_texts_the_one_that_needed_no_repair_is_taken(screen):
    result = screen("sv-en", "Det är mitt.", "it &apos;s mine .", "it's mine .")
    assert result == (((), ()), (False, True), "rule:equal")


def test_a_blemish_does_not_outrank_other_wording(screen):
    source = "Sie nannte den Plan „mutig“ und versprach ihre Hilfe. Der Rat stimmt am Montag ab."
    escaped = "She called the plan &quot;bold&quot; and promised her help."
    other = 'She described the plan as "brave" and promised to help.'
    escaped, other = (f"{each} The council will vote on Monday." for each in (escaped, other))
    assert screen("de-en", source, escaped, other).usable == (True, True)


def test_a_copy_of_the_source_never_makes_a_translation_look_unrelated(screen):
    source = "Människor slog på rutorna med stolar, men fönstren var okrossbara."
    good = "People hit the windows with chairs, but the windows were unbreakable."
    for bad in (f"Failed to translate: {source}", source[:37], source.replace("på", "on the")):
        assert screen("sv-en", source, good, bad).usable == (True, False)


def test_an_empty_source_is_rightly_left_empty(screen):
    assert screen("sv-en", "", "Please provide a text.", "").usable == (False, True)


def test_a_skipped_check_names_nothing(screen):
    assert screen("sv-en", SOURCE, GOOD, WRONG_YEAR, skip=["number"]).faults == ((), ())


def test_skipping_an_unknown_check_lists_the_names():
    with pytest.raises(UsageError, match=r"'numbers'.*empty, unrelated"):
        Checker("sv", "en", skip=["numbers"])


def test_no_language_is_assumed(screen):
    text = "Кошка спит на диване."
    assert screen("-", "Katten sover på soffan.", text, text).faults == ((), ())


def test_of_texts_that_are_otherwise_equal_the_one_with_the_sources_layout_is_taken(screen):
    assert screen("en-de", "Saved. ", "Gespeichert.", "Gespeichert. ").usable == (False, True)
    assert screen("en-de", "Saved.", "Gespeichert. ", "Gespeichert.").usable == (False, True)


def test_a_users_own_placeholder_must_survive_as_it_is():
    row = "Dear ‹customer›, thank you.", "Liebe/r ‹Kunde›, danke.", "Liebe/r ‹customer›, danke."
    languages = {"source_lang": "en", "target_lang": "de"}
    choice = Selector.load(placeholders=["‹[^›]+›"], **languages).choose(*row)
    assert (choice.text, choice.reason) == (row[2], "rule:markup")
    assert Selector.load(**languages).choose(*row).reason == "model"


def test_a_placeholder_that_is_no_regular_expression_is_refused():
    with pytest.raises(UsageError, match=r"'\[name' is no regular expression"):
        Checker("en", "de", placeholders=["[name"])


@pytest.mark.parametrize("code", ["jp", "cn", "dk"])
def test_a_countrys_code_is_no_language(code):
    with pytest.raises(UsageError, match=code):
        Selector.load(source_lang="en", target_lang=code)


def test_a_new_pattern_fires_with_no_table_of_characters(screen, monkeypatch):
    rule = Rule("markup", ["§§[a-z]+"], as_written())
    monkeypatch.setattr(scanner, "RULES", (*scanner.RULES, rule))
    monkeypatch.setattr(scanner, "_joined", scanner._joined.__wrapped__)
    assert screen("en-de", "Hi §§user", "Hallo §§nutzer", "Hallo §§user").reason == "rule:markup"


def test_the_network_gets_the_inputs_that_it_was_fitted_to():
    raw, tags = [(SOURCE, GOOD, OTHER)], ("sv", "en")
    found = inputs(raw, tags, vocabulary(*tags))
    assert judge.input_names(found) == json.loads(judge.network().metadata["inputs"])


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.booleans())), min_size=1, max_size=4))
def test_runs_are_those_that_a_plain_loop_finds(segments):
    segments = [[*each, (0, True)] for each in segments]  # With its end token.
    values, resets = np.array([token for each in segments for token in each]).T
    starts = np.cumsum([0, *map(len, segments)])[:-1]
    found = runs("x", values * (1 - resets), resets > 0, starts)
    for at, segment in enumerate(segments):
        sums = [0]
        for value, is_reset in segment[:-1]:
            sums = [*sums, 0] if is_reset else [*sums[:-1], sums[-1] + value]
        own = [found[f"x_{name}"][at] for name in ("stretch", "start", "end")]
        assert own == [max(sums), sums[0], sums[-1]]
