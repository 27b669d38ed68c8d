"""The tables, read as the runtime reads them."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from selector.features import FAMILIES, load_resources
from selector.features.language import DISCOUNTED, KEPT
from selector.features.lexicon import BACKWARD, FORWARD
from selector.text.batch import tokenize
from selector.text.row import prepare
from selector.text.tokens import ORDERS, Tokenizer, hash_tokens, pair_hash
from tests.training.made_up import make_rows
from training.corpus.example import Corpus, Translation
from training.features.distinct import distinct
from training.features.families import Families
from training.features.tables import language
from training.features.tokenised import tokenise_corpus

TOKENIZERS = Tokenizer("sv"), Tokenizer("en")
EDGE = "</s>"


def table_of(pairs, family):
    corpus = Corpus(("a", "b"), [], [Translation(*pair) for pair in pairs], 0, [])
    tokenised = tokenise_corpus(corpus, np.zeros(0, int), np.zeros(0), TOKENIZERS)
    artifacts = Families([family], {}).artifacts_of([family], tokenised)
    return load_resources([family], artifacts)[family]


def sentences(count, seed):
    rng = random.Random(seed)
    made = (rng.choices("abcdef", [9, 5, 3, 2, 1, 1], k=rng.randint(1, 7)) for _ in range(count))
    return list(dict.fromkeys(map(" ".join, made)))


def stored_probability(table, history, word):
    """Interpolates the table's own numbers. `history` starts at the sentence's start."""
    grams = hash_tokens(
        TOKENIZERS[1].split(["", " ".join([*history, word]).removesuffix(EDGE)])
    ).grams
    before, last = table[grams[:, len(history)]], table[grams[:, len(history) + 1]]
    probability = last[0, DISCOUNTED]
    for order in range(1, ORDERS):
        probability = last[order, DISCOUNTED] + (1 - before[order - 1, KEPT]) * probability
    return probability


def plain_kneser_ney(texts):
    seen, before = Counter(), defaultdict(set)
    for words in ([EDGE, *text.split(), EDGE] for text in texts):
        for end in range(2, len(words) + 1):
            for start in range(max(0, end - ORDERS), end):
                seen[gram := tuple(words[start:end])] += 1
                before[gram[1:]].add(gram[0])
    counts = {gram: len(before[gram]) or times for gram, times in seen.items()}

    def probability(context, word):
        lower = probability(context[1:], word) if context else 0
        after = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == context}
        if not after:
            return lower
        total = sum(after.values())
        kept = {each: n - language._DISCOUNTS[min(n, 3)] for each, n in after.items()}
        return kept.get(word, 0) / total + (1 - sum(kept.values()) / total) * lower

    return lambda history, word: probability((EDGE, *history)[1 - ORDERS :], word)


def test_the_language_model_equals_a_plain_kneser_ney():
    texts = sentences(80, 0)
    table, plain = table_of([("", t) for t in texts], "language"), plain_kneser_ney(texts)
    for words in map(str.split, [*texts[:5], *sentences(10, 1)]):
        for at, word in enumerate([*words, EDGE]):
            found = stored_probability(table, words[:at], word)
            assert found == pytest.approx(plain(words[:at], word), rel=0.01)


@pytest.mark.parametrize("history", ["", "a", "a a b", "f f f", "unseen"])
def test_the_next_words_probabilities_leave_only_a_little_for_unseen_words(history):
    table = table_of([("", text) for text in sentences(80, 0)], "language")
    total = sum(stored_probability(table, history.split(), word) for word in [*"abcdef", EDGE])
    assert 0.7 < total < 1.005


def test_the_lexicon_finds_each_words_translation_in_any_order():
    rows, rng = make_rows(200), random.Random(0)
    pairs = [(row["source"][:-1].split(), row["reference"][:-1].split()) for row in rows]
    truth = {word: other for pair in pairs for word, other in zip(*pair, strict=True)}
    shuffled = [(" ".join(s), " ".join(rng.sample(t, len(t)))) for s, t in pairs]
    table = table_of(shuffled, "lexicon")

    sources, targets = (
        hash_tokens(tokenizer.split([" ".join(words)])).stems[:-1]
        for tokenizer, words in zip(TOKENIZERS, (truth, truth.values()), strict=True)
    )
    found = table[pair_hash(sources[:, None], targets)]  # [sources, targets, columns]
    assert found[..., FORWARD].argmax(axis=1).tolist() == list(range(len(truth)))
    assert found[..., BACKWARD].argmax(axis=0).tolist() == list(range(len(truth)))
    assert found[..., FORWARD].sum(axis=1).max() <= 1
    assert found[..., BACKWARD].sum(axis=0).max() <= 1


@pytest.mark.parametrize("family", ["language", "lexicon", "matches"])
def test_a_remembered_translation_gets_more_support_than_a_strangers(family):
    rows = make_rows(40)
    table = table_of([(row["source"], row["reference"]) for row in rows], family)
    own = rows[0]["reference"]
    stranger = " ".join(word[::-1] for word in own[:-1].split()) + "."
    batch = tokenize([prepare(rows[0]["source"], [own, stranger])], TOKENIZERS)
    for values in FAMILIES[family].columns(batch, table).word.values():
        ((first, second),) = batch.sum_candidates(values)
        assert first > second


@given(st.lists(st.integers(0, 5) | st.integers(2**32 - 5, 2**32 - 1), max_size=30))
def test_distinct_hashes_are_those_of_numpy(values):
    hashes = np.array(values, np.uint32)
    expected = np.unique(hashes, return_index=True, return_inverse=True)
    assert [each.tolist() for each in distinct(hashes)] == [each.tolist() for each in expected]
