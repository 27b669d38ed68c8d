"""Real models, exported and served, against the same models under transformers."""

import multiprocessing
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers

from selector.errors import ModelError
from selector.pretrained import Adequacy, Fluency
from selector.pretrained.pieces import Splitter
from selector.text.tokens import Tokenizer
from training.pretrained import CachedScorer, default_model, export, quantise
from training.pretrained.original import load

CAUSAL = "distilbert/distilgpt2"
MASKED = "distilbert/distilbert-base-uncased"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

SOURCE = "The doctor bought a car on Monday."
GOOD = "The physician purchased an automobile on Monday."
SHUFFLED = "The physician Monday automobile purchased on an."
WRONG = "The physician purchased an aubergine on Monday."
ROW = [SOURCE, GOOD, SHUFFLED]
LONG = " ".join(f"Item {n} of the list was sold to a buyer from the north." for n in range(60))

words_of = Tokenizer("en").words


def score(scorer, texts):
    return scorer.score(texts, [words_of(text) for text in texts])


def by_candidate(scorer, texts):
    ends = np.cumsum([len(words_of(text)) for text in texts[1:-1]])
    parts = np.split(score(scorer, texts), ends)
    return [dict(zip(scorer.names, part.T, strict=True)) for part in parts]


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SELECTOR_CACHE", str(folder))
        yield folder
    shutil.rmtree(folder)


def served(family, name):
    exported = export(family, str(name))
    return (Fluency if family == "fluency" else Adequacy)(exported.graph, exported.tokenizer)


@pytest.fixture(scope="module")
def causal():
    return served("fluency", CAUSAL)


@pytest.fixture(scope="module")
def masked():
    return served("fluency", MASKED)


@pytest.fixture(scope="module")
def encoder():
    return served("adequacy", ENCODER)


@pytest.fixture(params=["causal", "masked", "encoder"])
def scorer(request):
    return request.getfixturevalue(request.param)


def untrained(folder, model_type, loader, tokenizer, **sizes):
    """Save a small model with random weights and a real tokeniser."""
    pieces = transformers.AutoTokenizer.from_pretrained(tokenizer)
    pieces.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(pieces),
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        **sizes,
    )
    torch.manual_seed(0)
    loader.from_config(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize(("kind", "name"), [("causal", CAUSAL), ("masked", MASKED)])
def test_word_log_probs_follow_torch(request, kind, name):
    original = load("fluency", name)
    found, expected = [], []
    scored = by_candidate(request.getfixturevalue(kind), ROW)
    read = original.read([original.pieces(text) for text in ROW[1:]])
    for text, columns, values in zip(ROW[1:], scored, read, strict=True):
        encoding = original.tokenizer(text, add_special_tokens=False)
        sums = np.zeros(len(words_of(text)))
        for word, value in zip(encoding.word_ids(), values, strict=True):
            sums[word] += float(value)
        found.extend(columns["word_log_prob"])
        expected.extend(sums)
    assert np.corrcoef(found, expected)[0, 1] > 0.98
    assert np.abs(np.subtract(found, expected)).mean() < 0.75


def test_adequacy_columns_match_plain_loops_over_torch_vectors(encoder):
    original = load("adequacy", ENCODER)

    def vectors(text):
        encoding = original.tokenizer(text, add_special_tokens=False)
        sums, (states,) = {}, original.read([encoding.input_ids])
        for word, state in zip(encoding.word_ids(), states, strict=True):
            sums[word] = sums.get(word, 0) + state
        return [total / total.norm() for total in sums.values()]

    def best(vector, among):
        return max(float(vector @ other) for other in among)

    texts = [SOURCE, GOOD, WRONG, "It rained."]
    source, *candidates = map(vectors, texts)
    expected = []
    for own in candidates:
        rivals = [vector for other in candidates if other is not own for vector in other]
        coverage = np.mean([best(vector, own) for vector in source])
        for word in own:
            partner = source[int(np.argmax([word @ vector for vector in source]))]
            cosine = best(word, source)
            margin, over_rivals = cosine - best(partner, own), cosine - best(partner, rivals)
            in_own = best(word, [other for other in own if other is not word])
            expected.append([cosine, margin, best(word, rivals), coverage, over_rivals, in_own])
    np.testing.assert_allclose(score(encoder, texts), expected, atol=0.03)


@pytest.mark.parametrize("kind", ["causal", "masked"])
def test_a_sentence_is_more_fluent_than_its_words_shuffled(request, kind):
    good, shuffled = by_candidate(request.getfixturevalue(kind), ROW)
    assert good["sentence_log_prob"][0] > shuffled["sentence_log_prob"][0] + 1


def test_a_mistranslated_word_is_far_from_the_source(encoder):
    good, wrong = by_candidate(encoder, [SOURCE, GOOD, WRONG])
    assert wrong["source_word_cosine"].argmin() == words_of(WRONG).index("aubergine")
    assert wrong["source_coverage"][0] < good["source_coverage"][0]


def test_packed_texts_do_not_see_each_other(encoder):
    first, second = [2000, 2100, 2200], [2000, 2300, 2400, 2500]
    np.testing.assert_allclose(
        encoder.states([first, second])[1], encoder.states([second])[0], atol=0.05
    )


def test_a_shared_prefix_has_one_score(causal):
    good, wrong = by_candidate(causal, [SOURCE, GOOD, WRONG])
    assert good["word_log_prob"][:4].tolist() == wrong["word_log_prob"][:4].tolist()
    assert good["word_log_prob"][4] != wrong["word_log_prob"][4]


def test_equal_candidates_get_equal_scores(scorer):
    first, _, third = np.split(score(scorer, [SOURCE, GOOD, WRONG, GOOD]), 3)
    np.testing.assert_array_equal(first, third)


def test_spaces_around_punctuation_change_nothing(scorer):
    plain, spaced = 'He said "no" (twice), and left.', 'He said " no " ( twice ) , and left . '
    np.testing.assert_array_equal(
        score(scorer, [SOURCE, plain, GOOD]), score(scorer, [SOURCE, spaced, GOOD])
    )


@pytest.mark.parametrize(
    "texts",
    [
        ["", "", ""],
        ["", GOOD, WRONG],
        [SOURCE, "", GOOD],
        [SOURCE, "\u200b", "a \u200b"],
        [SOURCE, "[MASK] <|endoftext|> </s>", "日本語 🙂 don't"],
        [SOURCE, "x" * 1000, "."],
    ],
)
def test_odd_texts_get_a_finite_line_for_each_word(scorer, texts):
    scores = score(scorer, texts)
    assert scores.shape == (sum(len(words_of(text)) for text in texts[1:]), len(scorer.names))
    assert scores.dtype == np.float32
    assert np.isfinite(scores).all()


def test_each_word_is_spelled_by_its_own_pieces():
    text = "Zürich's  naïve 日本 costs $3.50, they say"
    tokenizer = transformers.AutoTokenizer.from_pretrained(CAUSAL)
    pieces = Splitter(export("fluency", CAUSAL).tokenizer)(text, words_of(text))
    spelled = [pieces.ids[a:b] for a, b in zip(pieces.first, pieces.stop, strict=True)]
    assert [tokenizer.decode(list(ids)).strip() for ids in spelled] == words_of(text)


@pytest.mark.parametrize("kind", ["causal", "masked"])
def test_a_slip_far_beyond_the_window_is_seen(request, kind):
    texts = [SOURCE, f"{LONG} It was sold to a buyer.", f"{LONG} It was sold a to buyer."]
    good, slipped = by_candidate(request.getfixturevalue(kind), texts)
    assert good["word_log_prob"][-4:].sum() > slipped["word_log_prob"][-4:].sum() + 3


def test_a_long_text_is_aligned_from_end_to_end(encoder):
    copy, _ = by_candidate(encoder, [LONG, LONG, GOOD])
    np.testing.assert_allclose(copy["source_word_cosine"], 1, atol=1e-4)
    np.testing.assert_allclose(copy["alignment_margin"], 0, atol=1e-4)


def test_threads_and_forks_get_the_same_scores(scorer):
    rows = [ROW, [SOURCE, WRONG, GOOD]] * 4
    expected = [score(scorer, row).tolist() for row in rows]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda row: score(scorer, row).tolist(), rows)) == expected
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(score(scorer, ROW).tolist() != expected[0])
    )
    child.start()
    child.join()
    assert child.exitcode == 0


def test_a_cached_export_is_served_without_torch(encoder):
    program = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None\n"
        "from selector.pretrained import Adequacy; from training.pretrained import export\n"
        f"files = export('adequacy', {ENCODER!r})\n"
        "print(Adequacy(files.graph, files.tokenizer).score('abc', 'abc').shape)\n"
        "export('adequacy', 'never/exported')"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "(2, 6)\n"
    assert "pip install '.[train-best]'" in done.stderr


def test_serving_without_tokenizers_names_the_extra(monkeypatch, encoder):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(ModelError, match=r"pip install '\.\[best\]'"):
        served("adequacy", ENCODER)


def test_wrong_or_damaged_files_are_named(tmp_path):
    files = export("adequacy", ENCODER)
    with pytest.raises(ModelError, match=r"graph\.onnx is not a causal or masked model"):
        Fluency(files.graph, files.tokenizer)
    (tmp_path / "cut.json").write_bytes(files.tokenizer.read_bytes()[:99])
    with pytest.raises(ModelError, match=r"cut\.json is not a usable tokeniser"):
        Adequacy(files.graph, tmp_path / "cut.json")


@pytest.mark.parametrize(
    ("family", "model_type", "loader", "tokenizer", "packs"),
    [
        ("fluency", "llama", transformers.AutoModelForCausalLM, CAUSAL, True),
        ("fluency", "bloom", transformers.AutoModelForCausalLM, CAUSAL, False),
        ("fluency", "roberta", transformers.AutoModelForMaskedLM, MASKED, True),
        # Its layers share their weights, so the last cannot be spared any pieces.
        ("fluency", "albert", transformers.AutoModelForMaskedLM, MASKED, True),
        ("adequacy", "mpnet", transformers.AutoModel, ENCODER, True),
    ],
)
def test_other_architectures_export_from_a_folder(
    tmp_path, family, model_type, loader, tokenizer, packs
):
    untrained(tmp_path, model_type, loader, tokenizer, intermediate_size=64, initializer_range=0.5)
    scorer = served(family, tmp_path)
    assert scorer._settings.packs == packs
    assert np.isfinite(score(scorer, [SOURCE, LONG, "No"])).all()


def test_a_variety_has_the_default_model_of_its_language():
    assert default_model("fluency", "de-AT") == default_model("fluency", "de")
    assert len({default_model("fluency", lang) for lang in ("de", "en", "es", "sv")}) == 3


def test_a_huge_table_in_four_bits_keeps_the_cosines(tmp_path, monkeypatch, encoder):
    monkeypatch.setenv("SELECTOR_CACHE", str(tmp_path))
    monkeypatch.setattr(quantise, "_HUGE_TABLE", 0)
    np.testing.assert_allclose(
        score(served("adequacy", ENCODER), ROW), score(encoder, ROW), atol=0.05
    )
    assert export("adequacy", ENCODER).graph.stat().st_size < 15 * 2**20


def test_a_changed_folder_is_exported_again_and_a_broken_export_is_mended(tmp_path):
    untrained(tmp_path, "bert", transformers.AutoModel, ENCODER)
    with ThreadPoolExecutor(2) as pool:
        first, same = pool.map(export, ["adequacy"] * 2, [str(tmp_path)] * 2)
    assert first == same
    graph = first.graph.read_bytes()

    first.graph.unlink()
    first.graph.parent.with_suffix(".draft").mkdir()  # As a killed export leaves it.
    assert export("adequacy", str(tmp_path)).graph.read_bytes() == graph

    untrained(tmp_path, "bert", transformers.AutoModel, ENCODER, intermediate_size=64)
    assert export("adequacy", str(tmp_path)).graph.read_bytes() != graph


def test_models_that_cannot_work_are_refused(tmp_path):
    with pytest.raises(ModelError, match="cannot load"):
        export("fluency", str(tmp_path))
    transformers.T5Config().save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="is a t5 model, but fluency needs a causal or masked"):
        export("fluency", str(tmp_path))
    with pytest.raises(ModelError, match="has no weights for"):
        export("fluency", ENCODER)


class Counting:
    def __init__(self, scorer):
        self.names, self.scorer, self.calls = scorer.names, scorer, 0

    def score(self, texts, words):
        self.calls += 1
        return self.scorer.score(texts, words)


def test_the_cache_scores_each_row_once_and_returns_the_same_bits(cache, encoder):
    files, counting = export("adequacy", ENCODER), Counting(encoder)
    rows = [ROW, [SOURCE, SHUFFLED, GOOD], ["", "", ""]]
    for row in rows * 2:
        np.testing.assert_array_equal(
            score(CachedScorer(files, counting.names, counting.score), row),
            score(encoder, row),
            strict=True,
        )
    assert counting.calls == len(rows)

    other = files.graph, export("fluency", CAUSAL).tokenizer
    score(CachedScorer(other, counting.names, counting.score), ROW)
    assert counting.calls == len(rows) + 1
    for path in (cache / "scores").iterdir():
        assert path.stat().st_mode & 0o077 == 0
        assert b"physician" not in path.read_bytes()


def test_a_damaged_cache_says_what_to_delete(tmp_path, monkeypatch, encoder):
    files = export("adequacy", ENCODER)
    monkeypatch.setenv("SELECTOR_CACHE", str(tmp_path))
    scorer = CachedScorer(files, encoder.names, encoder.score)
    (database,) = (tmp_path / "scores").iterdir()
    database.write_bytes(b"not a database" * 99)
    with pytest.raises(ModelError, match=f"{database.name}.*delete it"):
        score(scorer, ROW)
