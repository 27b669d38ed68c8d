"""Naming the engines and languages: for the general model, and for a trained one."""

import json
import pickle
from itertools import permutations

import pytest

from selector import Selector, UsageError
from selector.checks import NAMES
from selector.model.general import FOLDER as GENERAL

SOURCE, GOOD = "Kursen ger 15 poäng.", "The course gives 15 credits."
WRONG_NUMBER = "The course gives 51 credits."


@pytest.mark.parametrize("engines", [("DeepL", "gpt-4.1 mini"), tuple("abcdefghijklmnoå")], ids=len)
def test_the_general_model_takes_2_to_16_engines_of_any_name(pipe, tsv, engines):
    row = SOURCE, *[WRONG_NUMBER] * (len(engines) - 1), GOOD
    result = pipe(tsv([row]), "--engines", ",".join(engines), "--output", "tsv", model=GENERAL)
    assert result.lines == [f"{engines[-1]}\t1.000\t{GOOD}"]
    by_name = dict(zip(engines, row[1:], strict=True))
    assert Selector.load(engines=engines).choose(SOURCE, **by_name).engine == engines[-1]


@pytest.mark.parametrize(
    "engines",
    [list("abcdefghijklmnopq"), ["a", "A"], ["a", ""], ["a", "b\tc"], ["a", "Source"]],
    ids=["seventeen", "twice", "empty", "tab", "reserved"],
)
def test_other_names_are_refused(engines):
    with pytest.raises(UsageError, match="engine"):
        Selector.load(engines=engines)


@pytest.mark.parametrize("target_lang", [None, "de"])
@pytest.mark.parametrize("count", [2, 3])
def test_the_general_model_chooses_the_same_text_in_any_order(rows, count, target_lang):
    selector = Selector.load(engines=list("abc"[:count]), target_lang=target_lang)
    tied = "Vi ses i morgon.", "See you on Zqxv.", "See you on Zqxw.", "See you on Zqxy."
    some = [tied, *((*row, row[2].replace("he ", "his ")) for row in rows[:100])]
    first, *others = (
        [
            each.text
            for each in selector.choose_many([row[at] for at in (0, *order)] for row in some)
        ]
        for order in permutations(range(1, count + 1))
    )
    assert all(texts == first for texts in others)


def test_a_preferred_engine_is_kept_more_often_but_not_with_a_fault(general, pipe, tsv, rows):
    usual = [each.engine for each in general.choose_many(rows)]
    for engine in general.engines:
        choices = list(Selector.load(prefer=engine).choose_many(rows))
        kept = [each.engine == engine for each in choices]
        assert usual.count(engine) < sum(kept)
        assert all(now for now, before in zip(kept, usual, strict=True) if before == engine)
    lines = pipe(tsv([*rows, (SOURCE, GOOD, WRONG_NUMBER)]), "--prefer", "smt", model=GENERAL).lines
    assert lines == [*map(str, choices), GOOD]


def test_a_preferred_engine_gives_way_to_one_that_is_clearly_ahead():
    source = "Läraren rättar uppsatsen och lämnar sedan kommentarer till studenten."
    ahead = "The teacher marks the essay and then gives comments to the student."
    behind = " ".join(f"*{word}" for word in source.split())
    selector = Selector.load(prefer="smt", skip_checks=NAMES)
    assert selector.choose(source, ahead, behind).text == ahead


def test_a_preference_counts_though_an_earlier_engine_wrote_the_same(rows):
    three = Selector.load(engines="a,b,c", prefer="c")
    twins = [(source, smt, rbmt, smt) for source, rbmt, smt in rows[:100]]
    engines = [each.engine for each in three.choose_many(twins) if each.reason == "model"]
    assert set(engines) <= {"b", "c"} and engines.count("c") > len(engines) / 2


def test_only_an_engine_can_be_preferred():
    with pytest.raises(UsageError, match="rbmt, smt"):
        Selector.load(prefer="nmt")


def test_no_language_is_assumed_unless_it_is_given(general, pipe, tsv):
    german = "Der Kurs wird im Herbst gegeben und endet mit einer schriftlichen Prüfung."
    english = "The course is given in the autumn and ends with a written examination."
    row = "Kursen ges under hösten och avslutas med en skriftlig tentamen.", german, english
    assert not any("language" in each for each in general.choose(*row).candidate_faults)
    for lang, text in [("de", german), ("EN_gb", english)]:
        choice = Selector.load(target_lang=lang).choose(*row)
        assert (choice.text, choice.reason) == (text, "rule:language")
        assert pipe(tsv([row]), "--target-lang", lang, model=GENERAL).lines == [text]


@pytest.mark.parametrize("lang", ["ja", "zh-Hant", "sw"])
def test_the_general_model_serves_a_language_with_or_without_frequencies(lang):
    choice = Selector.load(target_lang=lang).choose("Hej", "Jambo", "Habari")
    assert 0 < choice.confidence <= 1


def test_languages_must_be_codes_and_agree_with_a_trained_model(example_model):
    assert Selector.load(example_model, source_lang="swe", target_lang="en-GB").engines
    with pytest.raises(UsageError, match="for sv to en"):
        Selector.load(example_model, source_lang="da")
    with pytest.raises(UsageError, match="not a language code"):
        Selector.load(target_lang="English")


def test_a_trained_model_takes_its_engines_in_any_order(selector, example_model, rows):
    swapped = Selector.load(example_model, engines=["smt", "rbmt"])
    for source, rbmt, smt in [*rows[:30], (SOURCE, GOOD, GOOD)]:
        unknowns = {"smt": smt.split()[:2]}
        wanted = selector.choose(source, rbmt, smt, unknowns=unknowns)
        found = swapped.choose(source, smt, rbmt, unknowns=unknowns)
        assert (found, found.candidate_faults[::-1]) == (wanted, [*wanted.candidate_faults])


def test_the_log_and_the_summary_follow_the_order_of_the_columns(pipe, plain_model, tmp_path):
    model, log = plain_model(("a", "b", "c")), tmp_path / "log"
    row = {"source": SOURCE, "a": GOOD, "b": WRONG_NUMBER, "c": ""}
    row |= {"b_unknowns": ["x"], "a_signal_qe": 1}
    flags = "--engines", "c,a,b", "--input", "jsonl", "--log", log
    result = pipe(json.dumps(row).encode(), *flags, model=model)
    assert result.lines == [GOOD] and "c: 1 empty; b: 1 number" in result.err
    list(Selector.load(model, engines=["b", "c", "a"], log=log).choose_many([row]))
    wanted = {
        "candidates": {engine: row[engine] for engine in "abc"},
        "unknowns": {"b": ["x"]},
        "signals": {"a": {"qe": 1}},
        "faults": {"b": ["number"], "c": ["empty"]},
        "shown": "a",
    }
    entries = map(json.loads, log.read_text().splitlines())
    assert [{name: entry[name] for name in wanted} for entry in entries] == [wanted] * 2


def test_an_engine_may_be_named_like_a_field_of_the_output(pipe):
    flags = "--engines", "quality,text", "--output", "jsonl"
    answer = json.loads(pipe(b"a\t\tc\n", *flags, model=GENERAL).out)
    assert (answer["input_quality"], answer["input_text"], answer["quality"]) == ("", "c", None)


def test_info_describes_the_general_model_as_it_is_set_up(pipe):
    assert b"any to any" in pipe("--info", model=GENERAL).out
    info = pipe("--info", "--engines", "x,y,z", "--target-lang", "deu", model=GENERAL).out
    assert all(fact in info for fact in (b"x, y, z", b"any to de", b"from the signal qe"))


def test_a_pickled_general_model_keeps_its_set_up(rows, tmp_path):
    (glossary := tmp_path / "terms.tsv").write_text("kursen\tmodule\n")
    original = Selector.load(
        engines=["x", "y"], target_lang="de", prefer="y", glossary=glossary, skip_checks="language"
    )
    wanted = list(original.choose_many(rows[:60]))
    glossary.unlink()
    copy = pickle.loads(pickle.dumps(original))
    assert list(copy.choose_many(rows[:60])) == wanted
    assert any("glossary" in each.faults for each in wanted)
