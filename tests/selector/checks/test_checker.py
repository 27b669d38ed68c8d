"""Which candidates are left, and why."""

import numpy as np
import pytest

from selector.checks import Checker
from selector.errors import UsageError
from selector.table import Table
from selector.text.tokens import Tokenizer, hash_tokens, pair_hash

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
    escaped = "She called the plan &quot;bold&quot; and promised her help."
    other = 'She described the plan as "brave" and promised to help.'
    source = "Sie nannte den Plan „mutig“ und versprach ihre Hilfe."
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


# Nothing but the meaning tells these apart.
HARD = (
    "kissa nukkuu sohvalla tänään.",
    "the cat sleeps upon sofas today.",
    "my uncle buys old cars abroad.",
)


def test_a_models_lexicon_finds_a_hallucination(screen):
    source, target = (hash_tokens(Tokenizer("en").split([text])).stems for text in HARD[:2])
    keys = np.sort(pair_hash(source[:4], target[[1, 2, 4, 5]]))
    lexicon = Table.of(keys, np.full((4, 3), 0.5, np.float32))
    assert screen("fi-en", *HARD, resources={"lexicon": lexicon}).faults == ((), ("unrelated",))


@pytest.mark.parametrize("sound", [1, 2])
def test_an_encoder_finds_a_hallucination(screen, sound):
    class Encoder:
        names = ("source_word_cosine", "source_coverage")

        def score(self, texts, words):
            return np.full((len(words[1]), 2), 0.8 if texts[1] == HARD[sound] else 0.4)

    assert screen("fi-en", *HARD, resources={"adequacy": Encoder()}).usable == (
        sound == 1,
        sound == 2,
    )
