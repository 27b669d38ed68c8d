"""The signal `qe` with the general model, and a quality model that supplies it."""

import json
import pickle
from itertools import permutations

import pytest

from selector import ModelError, Selector, UsageError
from selector.model import general
from selector.pretrained.halves import halves

SOURCE = "Kursen ges på engelska."
TEXTS = A, B, C = (
    "The course is given in English.",
    "The course is taught in English.",
    "The course is held in English.",
)
LANGUAGES = {"source_lang": "sv", "target_lang": "en"}


def load(engines="a,b", **options):
    return Selector.load(engines=engines, **LANGUAGES, **options)


def choose(selector, *qe, texts=TEXTS, source=SOURCE):
    signals = {engine: {"qe": value} for engine, value in zip(selector.engines, qe, strict=True)}
    return selector.choose(source, *texts[: len(qe)], signals=signals)


@pytest.fixture(scope="module")
def two():
    return load()


@pytest.mark.parametrize(("low", "high"), [(0.80, 0.83), (0.95, 0.99), (0.3, 0.9), (0, 1)])
def test_the_higher_estimate_wins_and_is_the_quality(two, low, high):
    first, second = choose(two, high, low), choose(two, low, high)
    assert (first.text, second.text, first.reason) == (A, B, "model")
    assert first.quality == second.quality == high


def test_confidence_grows_with_the_lead(two):
    found = [choose(two, 0.8, 0.8 - lead).confidence for lead in (0.003, 0.03, 0.6)]
    assert 0.5 < found[0] < 0.7 and found == sorted(found) and found[2] > 0.75


def test_three_engines_in_any_order():
    selector, qe = load("a,b,c"), {A: 0.7, B: 0.9, C: 0.8}
    choices = [choose(selector, *map(qe.get, texts), texts=texts) for texts in permutations(TEXTS)]
    assert {(each.text, each.confidence) for each in choices} == {(B, choices[0].confidence)}


def test_a_preferred_engine_loses_only_to_a_clear_lead():
    selector = load(prefer="a")
    assert [choose(selector, 0.8, qe).engine for qe in (0.81, 0.95)] == ["a", "b"]


def test_a_fault_outweighs_the_estimate_and_a_grave_one_has_no_quality(two):
    assert choose(two, 0.99, 0.5, texts=("", B)).text == B
    assert choose(two, 0.99, 0.99, texts=(SOURCE, "")).quality == 0


def test_a_long_segment_has_a_lower_quality(two):
    source = " ".join(f"Kurs {n} ges på engelska." for n in range(30))
    text = " ".join(f"Course {n} is given in English." for n in range(30))
    assert 0.7 < choose(two, 0.9, 0.9, source=source, texts=(text, text)).quality < 0.9


def test_one_estimate_alone_decides_nothing(two):
    plain = two.choose(SOURCE, A, B)
    for found in (choose(two, 0.1, None), choose(two, None, 0.1)):
        assert (found.engine, found.confidence) == (plain.engine, plain.confidence)


def test_another_scale_is_ignored_and_said(nothing_said, caplog):
    selector = load()
    assert choose(selector, 20, 0.5) == choose(selector, 85, 95) == selector.choose(SOURCE, A, B)
    assert caplog.text.count("from 0 (worthless) to 1") == 1


def test_a_row_does_not_depend_on_its_batch(two):
    row = {"source": SOURCE, "a": A, "b": B}
    rows = [row, row | {"a_signal_qe": 0.9, "b_signal_qe": 0.4}, row | {"b_signal_qe": 90}] * 3
    assert list(two.choose_many(rows)) == [next(two.choose_many([each])) for each in rows]


def test_the_explanation_names_the_signal():
    assert choose(load(explain=True), 0.5, 0.9).explanation[0][0] == "signal_qe"


def test_one_engine_is_judged_alone(pipe):
    rows = [{"source": SOURCE, "nmt": text, "nmt_signal_qe": 0.8} for text in (A, SOURCE)]
    data = "\n".join(map(json.dumps, rows)).encode()
    flags = "--engines", "nmt", "--input", "jsonl", "--output", "jsonl", "--explore", "0.9"
    found = map(json.loads, pipe(data, *flags, model=general.FOLDER).lines)
    assert [(each["text"], each["reason"], each["faults"], each["quality"]) for each in found] == [
        (A, "rule:alone", [], 0.8),
        (SOURCE, "rule:alone", ["untranslated"], 0),
    ]


def test_the_quality_model_scores_each_sound_text_once(qe_folder, scored):
    selector = load("a,b,c", qe=qe_folder)
    choices = list(selector.choose_many([(SOURCE, A, B, B), (SOURCE, "", SOURCE, A)] * 3))
    assert [(each.text, each.quality) for each in choices] == [(B, 0.96), (A, 0.8)] * 3
    assert choices[0].candidate_qe == [0.8, 0.96, 0.96]
    assert scored[1:] == [A, B]
    assert selector.choose(SOURCE, "", "", SOURCE).quality == 0
    assert scored[1:] == [A, B]


def test_the_rows_own_estimate_is_kept(qe_folder, scored):
    assert choose(load(qe=qe_folder), None, 0.5).text == A
    assert scored[1:] == [A]


def test_the_pipe_writes_and_logs_the_estimates(qe_folder, pipe, tmp_path):
    data, log = f"{SOURCE}\t{A}\t{B}\n".encode() * 9, tmp_path / "log"
    flags = "--qe", qe_folder, "--output", "jsonl", "--log", log
    lines = pipe(data, *flags, model=general.FOLDER).lines
    assert [json.loads(line)["rbmt_signal_qe"] for line in lines] == [0.8] * 9
    entry = json.loads(log.read_text().splitlines()[0])
    assert entry["signals"] == {"rbmt": {"qe": 0.8}, "smt": {"qe": 0.96}}
    assert pipe(data + b"bad\n", *flags, model=general.FOLDER).err.count("line 10:") == 1


def test_a_pickle_keeps_the_quality_model(qe_folder):
    assert pickle.loads(pickle.dumps(load(qe=qe_folder))).choose(SOURCE, A, B).quality == 0.96


def test_the_end_of_a_long_text_counts(qe_folder):
    from selector.pretrained.quality import QualityModel

    model, source, text = QualityModel(qe_folder), "Ett två. " * 2000, "One two. " * 2000
    assert model.score(source, text + "given.") < model.score(source, text + "done.") == 1


@pytest.mark.parametrize(
    ("source", "text", "first"),
    [
        ("Aaaa. B. Cc. Dddd.", "A. Bbbbbb. C. D.", ("Aaaa. B.", "A. Bbbbbb.")),
        ("一二。三四。", "one two three four", ("一二。", "one two")),
        ("", "abcd", ("", "ab")),
    ],
)
def test_halves_translate_each_other(source, text, first):
    assert halves(source, text)[0] == first


def test_a_damaged_or_wrong_quality_model_is_refused(qe_folder, tmp_path):
    card = json.loads((qe_folder / "qe.json").read_text())
    (qe_folder / "qe.json").write_text(json.dumps(card | {"known": [["a", "given", 0]]}))
    with pytest.raises(ModelError, match=r"gives a known text 5\.0 error points"):
        load(qe=qe_folder)
    (qe_folder / "graph.data").write_bytes(b"x")
    with pytest.raises(ModelError, match=r"graph\.data is cut off"):
        load(qe=qe_folder)
    with pytest.raises(ModelError, match="selector-train qe"):
        load(qe=tmp_path / "none")


@pytest.mark.parametrize("below", [85, -1, float("nan"), "0.8"])
def test_a_threshold_off_the_scale_is_refused(below):
    with pytest.raises(UsageError, match="ask_below"):
        load(ask_below=below)


@pytest.fixture
def scored(monkeypatch):
    """The texts that a quality model reads, starting with its own check."""
    from selector.pretrained.quality import Network

    texts, errors = [], Network.errors
    monkeypatch.setattr(Network, "errors", lambda *own: texts.append(own[2]) or errors(*own))
    return texts
