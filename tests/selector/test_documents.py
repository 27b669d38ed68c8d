"""Rows with the same `document` are chosen so that it stays consistent."""

import json
import pickle
import random
from itertools import groupby

import pytest

from selector import Document, Selector, UsageError, documents
from selector.documents import Offer, Prices
from selector.model import general
from selector.pipe import lines
from selector.text.batch import tokenize
from selector.text.row import prepare
from selector.text.tokens import Tokenizer

FIRST = (
    "Can you open the invoice?",
    "Können Sie die Rechnung öffnen?",
    "Kannst du die Faktura öffnen?",
)
LATER = {
    "address": ("Thanks for your help.", "Danke für Ihre Hilfe.", "Danke für deine Hilfe."),
    "term": ("The invoice is paid.", "Die Rechnung ist bezahlt.", "Die Faktura ist bezahlt."),
}


def row(texts, a, b, document="chat"):
    fields = dict(zip(("source", "a", "b"), texts, strict=True))
    return fields | {"a_signal_qe": a, "b_signal_qe": b, "document": document}


def load(engines="a,b", **options):
    return Selector.load(engines=engines, source_lang="en", target_lang="de", **options)


@pytest.fixture(scope="module")
def german():
    return load()


def last(selector, *rows):
    choice = list(selector.choose_many(rows))[-1]
    return choice.engine, choice.reason


@pytest.mark.parametrize("later", LATER.values(), ids=LATER)
def test_the_document_decides_a_close_row(german, later):
    found = [last(german, row(FIRST, *qe), row(later, 0.9, 0.9)) for qe in ((0.9, 0.6), (0.6, 0.9))]
    engines, reasons = zip(*found, strict=True)
    assert engines == ("a", "b") and set(reasons) == {"document", "model"}


def test_a_clearly_better_output_and_a_fault_outweigh_it(german):
    before, (source, _, other) = [row(FIRST, 0.9, 0.6)] * 30, LATER["term"]
    assert last(german, *before, row(LATER["term"], 0.5, 0.95)) == ("b", "model")
    assert last(german, *before, row((source, source, other), 0.9, 0.8))[0] == "b"


@pytest.mark.parametrize("names", [(1, 2), (None, None), ("", ""), (1, None), (1, 2, 1)], ids=str)
def test_only_consecutive_rows_of_one_name_go_together(german, names):
    for qe in (0.9, 0.6), (0.6, 0.9):
        before = [row(FIRST, *qe, name) for name in names[:-1]]
        assert last(german, *before, row(LATER["term"], 0.9, 0.9, names[-1]))[1] == "model"


def test_a_habit_counts_whichever_engine_keeps_it():
    def offer(best, *keys):
        confidence = [0.55 if engine == best else 0.45 for engine in range(2)]
        return Offer("d", best, [True] * 2, confidence, keys, False)

    low, high = -100, -101  # Quotation marks.
    offers = [offer(0, [70, low, 0], [70, high, 1]), offer(0, [80, high, 0], [80, low, 1])]
    assert Document().settle(offers, Prices(0.5, 0.5)) == [0, 1]
    assert Document().settle(offers, Prices(0.1, 0.1)) == [0, 0]


def test_memory_is_bounded_and_the_usual_habits_stay(monkeypatch):
    monkeypatch.setattr(documents, "_REMEMBERED", 100)
    document, sizes = Document(), []
    for at in range(10, 3000):
        keys = [-100, 2 * at], [-101, 2 * at + 1]
        offer = Offer("d", at > 10, [True] * 2, [0.49, 0.51], keys, False)
        assert document.settle([offer], Prices(0.5, 0.5)) == [0]
        sizes.append(len(pickle.dumps(document)))
    assert max(sizes) < 2000


def test_exploring_changes_no_other_row(rows):
    named = [dict(zip(("source", "rbmt", "smt"), each, strict=True), document=1) for each in rows]
    plain, explored = (list(Selector.load(explore=x).choose_many(named)) for x in (0, 0.3))
    assert any(each.reason == "document" for each in explored)
    for one, other in zip(plain, explored, strict=True):
        if other.reason == "explore":
            assert other.engine != one.engine and other.propensity == 0.3
        else:
            assert (other.engine, other.reason) == (one.engine, one.reason)
            assert other.propensity == (1 if one.reason.startswith("rule") else 0.7)


def test_a_model_that_always_takes_one_engine_keeps_to_it(plain_model):
    selector, document = Selector.load(plain_model()), Document()
    assert selector.choose("Kursen ges.", "It is given.", "", document=document).engine == "rbmt"
    assert (
        selector.choose("Kursen ges.", "It is given.", "It runs.", document=document).engine
        == "smt"
    )


@pytest.mark.parametrize("engines", [("rbmt", "smt"), ("smt", "third", "rbmt")])
def test_every_interface_chooses_alike(engines, odd_rows, pipe, monkeypatch, tmp_path):
    chance, name, named = random.Random(0), None, []
    for source, rbmt, smt in odd_rows[:250]:
        name = chance.choice([name] * 30 + [None, "one", "two", 3])
        third = chance.choice([rbmt, smt.lower()])
        named.append({"source": source, "rbmt": rbmt, "smt": smt, "third": third, "document": name})
    selector = Selector.load(engines=engines)
    expected = [(each.engine, each.reason) for each in selector.choose_many(named)]
    assert "document" in {reason for _, reason in expected}

    single = []
    for name, own in groupby(named, lambda each: each["document"]):
        document = name and Document(name)
        for each in own:
            choice = selector.choose(*map(each.get, ("source", *engines)), document=document)
            single.append((choice.engine, choice.reason))
            document = pickle.loads(pickle.dumps(document))
    assert single == expected

    monkeypatch.setattr(lines, "_READ", 1500)  # A few rows in each chunk.
    data, log = "\n".join(map(json.dumps, named)).encode(), tmp_path / "log"
    flags = "--engines", ",".join(engines), "--input", "jsonl", "--output", "jsonl", "--log", log
    for jobs in 1, 3:
        found = map(json.loads, pipe(data, *flags, "--jobs", jobs, model=general.FOLDER).lines)
        assert [(each["engine"], each["reason"]) for each in found] == expected
    logged = [json.loads(line).get("document") for line in log.read_bytes().splitlines() if line]
    assert logged == [each["document"] and str(each["document"]) for each in named] * 2


def test_a_name_is_no_document(german):
    with pytest.raises(UsageError, match=r"selector\.Document"):
        german.choose(*FIRST, document="chat")


def test_a_script_without_spaces_has_habits_of_two_characters():
    texts = "It rains.", "雨です。", "雨だ。"
    batch = tokenize([prepare(texts[0], texts[1:])], (Tokenizer("en"), Tokenizer("ja")))
    polite, plain = map(set, documents.habit_keys(batch)[0])
    assert len(polite & plain) == 1  # The full stop. 雨で and 雨だ differ.
