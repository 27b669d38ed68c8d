import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from selector.errors import ModelError
from selector.syntax import RELATIONS, TAGS, Annotator, spelling
from selector.syntax.annotator import FILE, LONGEST_PIECE
from selector.syntax.trees import break_cycles

MODELS = Path(__file__).parents[2] / "models"
ENGLISH, SWEDISH = (Annotator(MODELS / f"syntax-{lang}" / FILE) for lang in ["en", "sv"])

SENTENCE = "The student writes a short report .".split()  # noqa: SIM905
words = st.sampled_from([*SENTENCE, "of", "and", ",", "is", "tentamen", "7,5"]) | st.text()
batches = st.lists(st.lists(words, max_size=40), max_size=6)


def analysis(parses, index=0):
    """Everything about one sentence, with heads counted from its start."""
    start, end = parses.offsets[index : index + 2]
    return {
        "tags": [TAGS[tag] for tag in parses.tags[start:end]],
        "heads": (parses.heads[start:end] - start).tolist(),
        "relations": [RELATIONS[relation] for relation in parses.relations[start:end]],
        "depths": parses.depths[start:end].tolist(),
        "confidences": [
            *parses.tag_confidence[start:end],
            *parses.head_confidence[start:end],
            *parses.relation_confidence[start:end],
        ],
    }


def walked_depths(heads):
    depths = []
    for word in range(len(heads)):
        path = [word]
        while heads[path[-1]] != path[-1]:
            path.append(heads[path[-1]])
            assert len(path) <= len(heads), "a cycle"
        depths.append(len(path) - 1)
    return depths


def assert_tree(found):
    assert found["depths"] == walked_depths(found["heads"])
    assert found["depths"].count(0) == bool(found["heads"])
    assert [name == "root" for name in found["relations"]] == [d == 0 for d in found["depths"]]
    assert all(0 <= confidence <= 1 for confidence in found["confidences"])


@pytest.mark.parametrize("case", [str, str.lower])
def test_english_is_analysed_with_or_without_capitals(case):
    found = analysis(ENGLISH.annotate([[case(word) for word in SENTENCE]]))
    assert found["tags"] == ["DET", "NOUN", "VERB", "DET", "ADJ", "NOUN", "PUNCT"]
    assert found["heads"] == [1, 2, 2, 5, 5, 2, 2]
    assert found["relations"] == ["det", "nsubj", "root", "det", "amod", "obj", "punct"]


def test_swedish_is_analysed():
    found = analysis(SWEDISH.annotate([["Studenten", "skriver", "en", "kort", "rapport", "."]]))
    assert found["tags"] == ["NOUN", "VERB", "DET", "ADJ", "NOUN", "PUNCT"]
    assert found["heads"] == [1, 1, 4, 4, 1, 1]
    assert found["relations"] == ["nsubj", "root", "det", "amod", "obj", "punct"]


def test_contractions_are_understood_as_moses_splits_them():
    found = analysis(ENGLISH.annotate([["They", "don", "'t", "know", "."]]))
    assert found["tags"] == ["PRON", "AUX", "PART", "VERB", "PUNCT"]
    assert found["relations"] == ["nsubj", "aux", "advmod", "root", "punct"]


def test_scrambled_words_lower_the_parsers_confidence():
    parses = ENGLISH.annotate([SENTENCE, ["a", "writes", "The", ".", "report", "short", "student"]])
    fluent, scrambled = parses.head_confidence.reshape(2, -1).mean(axis=1)
    assert fluent > scrambled


@settings(derandomize=True, deadline=None)
@given(batches)
def test_any_sentence_gets_one_tree_and_the_same_one_alone(batch):
    parses = ENGLISH.annotate(batch)
    assert parses.lengths.tolist() == [len(sentence) for sentence in batch]
    for index, sentence in enumerate(batch):
        assert_tree(analysis(parses, index))
        assert analysis(parses, index) == analysis(ENGLISH.annotate([sentence]))


@pytest.mark.parametrize("length", [LONGEST_PIECE, LONGEST_PIECE + 1, 5000])
@pytest.mark.parametrize("unit", [SENTENCE, ["word"], [","]])
def test_a_long_segment_is_one_tree_among_its_neighbours(unit, length):
    long = (unit * length)[:length]
    parses = ENGLISH.annotate([SENTENCE, [], long, [], SENTENCE])
    assert_tree(analysis(parses, 2))
    assert analysis(parses, 2) == analysis(ENGLISH.annotate([long]))
    assert analysis(parses, 4) == analysis(parses, 0)


def test_a_long_segment_is_cut_after_a_full_stop():
    first, second = SENTENCE * 15, ["and", "a", "report", ","] * 10
    whole = analysis(ENGLISH.annotate([first + second]))
    pieces = ENGLISH.annotate([first, second])
    first_root, second_root = np.flatnonzero(pieces.depths == 0)
    expected = pieces.heads.tolist()
    expected[second_root] = first_root
    assert whole["heads"] == expected
    assert whole["relations"][second_root] == "parataxis"


def test_threads_can_share_an_annotator():
    sentences = [[*SENTENCE[: n % 7], f"word{n}", *SENTENCE] for n in range(200)]
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(lambda sentence: analysis(ENGLISH.annotate([sentence])), sentences))
    parses = ENGLISH.annotate(sentences)
    assert shared == [analysis(parses, index) for index in range(len(sentences))]


def test_a_cycle_is_broken_where_it_costs_least():
    chances = [[0.9, 0.05, 0.05], [0.1, 0.01, 0.89], [0.4, 0.59, 0.01]]
    assert break_cycles(np.array([0, 2, 1]), np.log(chances)).tolist() == [0, 2, 0]


@pytest.mark.parametrize("seed", range(20))
def test_breaking_cycles_moves_only_one_word_of_each(seed):
    random = np.random.default_rng(seed)
    heads = np.array([0, 2, 1, 4, 5, 3, *random.integers(0, 6, 10)])
    tree = break_cycles(heads, random.normal(size=(16, 16)))
    assert walked_depths(tree).count(0) == 1
    assert [(tree != heads)[part].sum() for part in np.split(np.arange(16), [1, 3, 6])] == [
        0,
        1,
        1,
        0,
    ]


def test_digits_and_styles_of_quote_are_spelt_alike():
    assert np.array_equal(spelling.spell(["1987", "”", "’s"]), spelling.spell(["2024", '"', "'s"]))


def test_a_huge_word_is_known_by_its_ends():
    first, second = spelling.spell(["a" * 50 + middle * 10**6 + "b" * 50 for middle in "xy"])
    assert np.array_equal(first, second)


@pytest.mark.parametrize("annotator, lang", [(ENGLISH, "en"), (SWEDISH, "sv")])
def test_bundled_annotators_are_small_and_credited(annotator, lang):
    folder = MODELS / f"syntax-{lang}"
    assert annotator.lang == lang
    assert (folder / FILE).stat().st_size <= 5_000_000
    assert "CC BY-SA 4.0" in (folder / "README.md").read_text(encoding="utf-8")


def test_a_cut_off_file_is_named(tmp_path):
    (tmp_path / FILE).write_bytes((MODELS / "syntax-en" / FILE).read_bytes()[:1000])
    with pytest.raises(ModelError, match=FILE):
        Annotator(tmp_path / FILE)


def test_another_format_is_refused(tmp_path):
    model = onnx.load(MODELS / "syntax-en" / FILE)
    onnx.helper.set_model_props(model, {"annotator_format": "2", "lang": "en"})
    onnx.save(model, tmp_path / FILE)
    with pytest.raises(ModelError, match="selector-train syntax"):
        Annotator(tmp_path / FILE)


def test_annotating_loads_nothing_heavy():
    script = (
        "import sys; from selector.syntax import Annotator;"
        "Annotator(sys.argv[1]).annotate([['Hello']]);"
        "print(*{'torch', 'stanza', 'onnx', 'training'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, MODELS / "syntax-en" / FILE]
    assert subprocess.check_output(command, text=True) == "\n"
