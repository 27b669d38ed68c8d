"""No model rewards leaving words out, or putting words in."""

import random
from pathlib import Path

import pytest

from selector import Selector

EXAMPLE = Path(__file__).parents[2] / "examples/syllabus.tsv"


@pytest.fixture(scope="module", params=["general", "trained"])
def either(request, selector):
    is_trained = request.param == "trained"
    return selector if is_trained else Selector.load(source_lang="sv", target_lang="en")


@pytest.mark.parametrize("is_cut", [True, False], ids=["cut", "padded"])
def test_the_whole_text_beats_itself_with_a_fifth_more_or_less(either, is_cut):
    lines = [line.split("\t") for line in EXAMPLE.read_text("utf-8").splitlines()[1:]]
    pairs = [(line[1], line[4].split()) for line in lines if len(line[4].split()) >= 10]
    chance, rows = random.Random(0), []
    for source, words in pairs:
        size = len(words) // 5
        at, foreign = chance.randrange(1, len(words) - size), chance.choice(pairs)[1][1 : size + 1]
        changed = words[:at] + (words[at + size :] if is_cut else foreign + words[at:])
        rows += [(source, " ".join(words), " ".join(changed))]
    won = sum(each.engine == "rbmt" for each in either.choose_many(rows))
    assert len(rows) > 100 and won > 0.75 * len(rows)


def test_a_preferred_engine_loses_with_an_omission_and_not_with_other_wording():
    selector = Selector.load(engines="a,b", source_lang="en", target_lang="de", prefer="a")
    source = "Your order will be refunded within five days."
    whole = "Ihre Bestellung wird innerhalb von fünf Tagen erstattet."
    assert selector.choose(source, "Ihre Bestellung wird erstattet.", whole).engine == "b"
    assert (
        selector.choose(source, "Wir erstatten Ihre Bestellung binnen fünf Tagen.", whole).engine
        == "a"
    )


def test_between_two_good_outputs_confidence_is_near_a_half():
    choice = Selector.load(source_lang="en", target_lang="de").choose(
        "Can you open the invoice?",
        "Können Sie die Rechnung öffnen?",
        "Kannst du die Rechnung öffnen?",
    )
    assert choice.reason == "model" and 0.45 < choice.confidence < 0.6
