"""The tokeniser against sacremoses, and the array code against plain loops."""

import re
import subprocess
import sys
import zlib
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from selector.text.batch import MOST_ROWS, STEM, spans, tokenize
from selector.text.clean import clean
from selector.text.row import Row, prepare
from selector.text.tokens import ORDERS, Tokenizer, form_hash, hash_tokens, pair_hash
from selector.text.traits import END

ENGLISH = Tokenizer("en")
sentences = st.lists(st.sampled_from(["a", "in", "the", "course", "Courses"]), max_size=7).map(
    " ".join
)


@pytest.mark.parametrize(("lang", "column"), [("sv", 0), ("en", 2)])
def test_tokens_are_those_of_sacremoses(rows, lang, column):
    ours, theirs = Tokenizer(lang), MosesTokenizer(lang)
    extra = ['Mr. Lee said: "It\'s 3.5% (or $1,000)", e.g. A/B!', "Really... The U.S. Navy?"]
    for text in [*(row[column] for row in rows), *extra]:
        assert ours.words(text) == theirs.tokenize(text, escape=False)


@cache
def both(lang):
    theirs = MosesTokenizer(lang)
    # Its own versions build a set of every letter on each call.
    theirs.islower, theirs.isanyalpha = str.islower, lambda text: any(map(str.isalpha, text))
    return Tokenizer(lang), theirs


scraps = [*"..,,''`-/(\"%sSaé1٣²Ⅷя§", "कि", "क्", "No.", "Mr.", "z.B", "bzw.", "..."]


@pytest.mark.parametrize("lang", ["en", "de", "fr", "hi", ""])
@settings(max_examples=300)
@given(word=st.lists(st.sampled_from(scraps), min_size=1, max_size=8).map("".join))
def test_any_word_is_split_as_sacremoses_splits_it(lang, word):
    ours, theirs = both(lang)
    assert ours.words(word) == theirs.tokenize(f"X {word} X", escape=False)[1:-1]


def described(token):
    """A token's three hashes and its traits, without arrays."""
    number = re.search(r"\d+([.,]\d+)*", token)
    stem = token.lower()[:5]
    if number:
        stem = re.sub(r"[.,](?=\d{3}(?!\d))", "", number[0]).replace(",", ".").lstrip("0")
    hashes = form_hash(token), form_hash(token.lower()), zlib.crc32(stem.encode(), 0x85EBCA6B)
    is_sign = not any(map(str.isalnum, token))
    traits = min(len(token), 30), token[0].isupper(), bool(number), is_sign, token in "([{)]}", 0
    return (*hashes, *traits)


pieces = [*scraps, " ", "\u2009", "Mr", "日本", "İ", "ẞ", "😀", "Wort", "1,000", "0", "é" * 40]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(pieces), max_size=8).map("".join), min_size=1, max_size=3))
def test_hashes_and_traits_equal_a_plain_loop(texts):
    tokens = hash_tokens(ENGLISH.split(texts))
    found = np.vstack([tokens.grams[0], tokens.lower, tokens.stems, tokens.traits])
    expected = [described(token) for text in texts for token in ENGLISH.words(text)]
    assert [*map(tuple, found.T[tokens.traits[END] == 0].tolist())] == expected


@pytest.mark.parametrize("lang", ["ko", ""])
def test_a_korean_word_stays_whole_in_any_language(lang):
    assert Tokenizer(lang).words("한국, 좋다.") == ["한국", ",", "좋다", "."]


def test_a_variety_has_the_rules_of_its_language():
    assert Tokenizer("fr-CA").words("l'eau") == ["l'", "eau"]
    assert Tokenizer("pt-BR").words("Sra.") == ["Sra."] != Tokenizer("").words("Sra.")


def test_tokenising_needs_none_of_the_slow_imports():
    script = """if True:
        import sys
        from selector.text.row import prepare
        from selector.text.tokens import Tokenizer
        for lang in ("en", "pt-BR", "mul", ""):
            Tokenizer(lang).words(prepare("It's 3/4.", ["a"]).source)
        assert not {"sacremoses", "langcodes", "regex"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@given(st.text())
def test_tokens_hold_all_of_the_text(text):
    cleaned = clean(text)
    assert "".join(ENGLISH.words(cleaned)) == "".join(cleaned.split())


def ngram_hash(words):
    value = np.array([form_hash(words[0])], np.uint32)
    for word in words[1:]:
        value = pair_hash(value, np.array([form_hash(word)], np.uint32))
    return int(value[0])


def ngrams_ending_at_each_token(text, order):
    """None where the n-gram would start before the segment's opening boundary."""
    padded = ["\0", *text.split(), "\0"]
    return [
        tuple(padded[end - order : end + 1]) if end >= order else None
        for end in range(1, len(padded))
    ]


@given(st.lists(sentences, min_size=1, max_size=4))
def test_ngrams_and_places_equal_a_plain_loop(texts):
    tokens, lengths = hash_tokens(ENGLISH.split(texts)), [len(text.split()) for text in texts]
    places = [(segment, at) for segment, size in enumerate(lengths) for at in range(size + 1)]
    assert list(zip(tokens.segment, tokens.position, strict=True)) == places
    assert tokens.lengths.tolist() == lengths
    for order in range(ORDERS):
        grams = [gram for text in texts for gram in ngrams_ending_at_each_token(text, order)]
        assert tokens.grams[order].tolist() == [ngram_hash(gram) if gram else 0 for gram in grams]


def units(text, level):
    if level == STEM:
        return [word.lower()[:5] for word in [*text.split(), "\0"]]
    return ngrams_ending_at_each_token(text, level)


@given(st.lists(st.tuples(*[sentences] * 4), min_size=1, max_size=3))
def test_shares_equal_a_plain_loop(texts):
    batch = tokenize([prepare(source, rest) for source, *rest in texts], (ENGLISH, ENGLISH))
    for at, (row, side) in enumerate(zip(batch.row, batch.side, strict=True)):
        for level in range(ORDERS + 1):
            if unit := units(texts[row][side], level)[batch.tokens.position[at]]:
                counts = [Counter(units(text, level))[unit] for text in texts[row]]
                assert batch.copies[level, at] == counts[side]
                expected = [min(1, count / counts[side]) for count in counts]
                assert np.abs(batch.shares[:, level, at] - expected).max() < 1e-6

    is_word = 1 - batch.tokens.traits[END]
    lengths = [[len(text.split()) for text in row] for row in texts]
    assert batch.sum_sources(is_word[: batch.first]).tolist() == [own[0] for own in lengths]
    assert batch.sum_candidates(is_word[batch.first :]).tolist() == [own[1:] for own in lengths]


@pytest.mark.parametrize(("source", "candidate"), [("2", "3"), ("bat", "cat")])
def test_a_stem_is_not_taken_for_another_word(source, candidate):
    batch = tokenize([prepare(source, [candidate, source])], (ENGLISH, ENGLISH))
    assert batch.shares[1:, STEM, 0].tolist() == [0, 1]


@pytest.mark.parametrize("size", [0, 100, 50_000])
def test_spans_cover_every_row_once(size):
    rows = [Row("a" * size, ("", ""), (None, None))] * 600
    pieces = [range(600)[span] for span in spans(rows)]
    assert [at for piece in pieces for at in piece] == list(range(600))
    assert max(map(len, pieces)) <= MOST_ROWS
