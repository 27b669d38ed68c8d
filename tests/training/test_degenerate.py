"""Odd data gives a working model or a reason, and never a traceback."""

import pytest

from tests.training.made_up import as_post_edits, chosen, make_rows

ROWS = make_rows(60)
TABLES = ("--features", "unknowns,language,record,lexicon,matches")


def changed(change, rows=ROWS):
    return [row | change(at, row) for at, row in enumerate(rows)]


def each_target(change):
    return changed(lambda at, row: {key: change(row[key]) for key in ("rbmt", "smt", "reference")})


def in_chinese(text):
    return "".join(chr(0x4E00 + sum(word.encode()) * ord(word[0]) % 999) for word in text.split())


def shorten(at, row):
    return {"rbmt": f"a{at}", "smt": f"b{at} c", "reference": f"{'ab'[at % 2]}{at}"}


def lengthen(at, row):
    return {key: " ".join([row[key]] * 150) for key in row if at == 7 and key != "good"}


def only_the_first_differ(at, row):
    return {"document": at // 60} | ({"smt": row["rbmt"]} if at >= 60 else {})


WORKABLE = {
    "an engine equals the reference": changed(lambda at, row: {"smt": row["reference"]}),
    "no 4-grams": changed(shorten),
    "nothing matches": changed(lambda at, row: {"reference": f"x{at} y{at} z"}),
    "one reference for all": changed(lambda at, row: {"reference": "Yes."}),
    "references of control characters": changed(lambda at, row: {"reference": "\x01"}),
    "outputs differ only in case": changed(lambda at, row: {"smt": row["rbmt"].upper()}),
    "sources without words": changed(lambda at, row: {"source": "." * (at + 1)}),
    "a very long segment": changed(lengthen),
    "one engine edited, and unchanged": [
        row | {"post_edit": row["smt"]} for row in as_post_edits(ROWS, "smt")
    ],
    "references only where there is no choice": [
        *changed(lambda at, row: {"smt": row["rbmt"]}, make_rows(60, seed=1)),
        *as_post_edits(ROWS, "smt"),
    ],
}
HARD_TO_SPLIT = {
    "one document": changed(lambda at, row: {"document": "all"}),
    "three documents": changed(lambda at, row: {"document": min(at, 2)}),
    "choices in one document only": changed(only_the_first_differ, make_rows(300)),
}


@pytest.mark.parametrize("case", HARD_TO_SPLIT)
def test_few_documents_still_give_a_model(train, model, case):
    assert train(HARD_TO_SPLIT[case]).status == 0
    assert len(chosen(model, ROWS)) == len(ROWS)


@pytest.mark.parametrize("case", WORKABLE)
def test_odd_data_gives_a_model_that_works(one_fold, train, model, case):
    assert train(WORKABLE[case], *TABLES, "--force").status == 0
    assert len(chosen(model, ROWS)) == len(ROWS)


@pytest.mark.parametrize("options", [("--preset", "paper"), ("--metric", "ter")], ids=" ".join)
@pytest.mark.parametrize("case", ["nothing matches", "outputs differ only in case"])
def test_so_it_does_with_the_other_classifier_and_metric(one_fold, train, model, case, options):
    assert train(WORKABLE[case], *options, "--force").status == 0
    assert len(chosen(model, ROWS)) == len(ROWS)


def test_a_chinese_target_is_scored_by_character(one_fold, train):
    done = train(each_target(in_chinese), "--target-lang", "zh", *TABLES)
    assert done.status == 0
    assert "tok:zh" in done.out


def test_an_always_empty_engine_among_three_is_never_chosen(one_fold, train, model):
    rows = changed(lambda at, row: {"nmt": ""})
    assert train(rows, "--engines", "nmt,rbmt,smt", *TABLES).status == 0
    assert "nmt" not in chosen(model, rows)


@pytest.mark.parametrize(
    "output",
    [lambda row: "", lambda row: row["source"], lambda row: row["rbmt"].replace(".", " .")],
    ids=["empty", "untranslated", "the other's, tokenised"],
)
def test_a_second_engine_that_adds_nothing_leaves_nothing_to_learn(train, output):
    done = train(changed(lambda at, row: {"smt": output(row)}))
    assert done.status == 1
    assert "neither empty nor untranslated" in done.err


def test_one_long_reference_for_all_leaves_nothing_to_hold_out(train):
    done = train(changed(lambda at, row: {"reference": ROWS[0]["reference"]}), "--force")
    assert done.status == 1
    assert "repeat" in done.err


def test_a_segment_over_the_limit_is_refused_with_its_line(train):
    done = train([*ROWS, ROWS[0] | {"smt": "a " * 60_000}])
    assert done.status == 1
    assert "line 62" in done.err
    assert "limit" in done.err
