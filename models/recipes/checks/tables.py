"""The tables of `selector.checks.fitted.vocabulary`."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import wordfreq

from selector.arrays import Arrays, Floats, Hashes, Ints, ranges
from selector.bundled import BUNDLED
from selector.checks import surface
from selector.checks.fitted import words
from selector.checks.fitted.vocabulary import CODES, KEYWORDS, LINKS, SAME, SURE
from selector.table import read_arrays
from selector.text.clean import clean
from selector.text.tokens import Tokenizer, form_hash, hash_spans, hash_tokens, join
from selector.text.traits import END, NUMBER, PUNCTUATION

COMMON = 2.8  # The least frequency of a word in the index of all languages: one in 50,000.
ROUNDS = 5
LEAST_SHARE, LEAST_COUNT = 0.12, 0.4  # Of a stem's alignments, for a link to be kept.
LONGEST = 300  # Characters of a sentence to align.
KNOWN_WORDS = 60_000  # The commonest of a language, in which keywords are sought.
FOREIGN_KEYWORD = 5  # Letters. A shorter one would be another word in some other language.


def language_index() -> Arrays:
    """The common words of all the frequency tables, with the two languages that use them most."""
    tables = defaultdict(list)
    for path in sorted((BUNDLED / "frequency").glob("*.npz")):
        keys, values = read_arrays(path, "keys", "values")
        tables[SAME.get(path.stem, path.stem)].append((keys, values[:, 0].astype(float)))
    known = [keys[own >= COMMON] for each in tables.values() for keys, own in each]
    keys = np.unique(np.concatenate(known))
    tenths = np.zeros((len(tables), len(keys)), np.uint8)
    for lang, own in enumerate(tables.values()):
        for their_keys, values in own:
            _, at, theirs = np.intersect1d(keys, their_keys, True, return_indices=True)
            tenths[lang, at] = np.maximum(tenths[lang, at], (10 * values[theirs]).round())
    second, best = np.sort(tenths, axis=0)[-2:]
    leader, names = tenths.argmax(axis=0).astype(np.uint8), np.array([*tables])
    return {"keys": keys, "best": best, "second": second, "leader": leader, "names": names}


@cache
def keyword_patterns() -> dict[str, dict[str, re.Pattern[str]]]:
    """By language and kind."""
    listed = tomllib.loads(Path(__file__).with_name("keywords.toml").read_text("utf-8"))
    return {
        lang: {kind: re.compile(re.sub("[<>]", r"\\b", each)) for kind, each in own.items()}
        for lang, own in (listed | {"no": listed["da"]}).items()
    }


def keywords() -> Arrays:
    """Each language's patterns, as the words that they match. One table serves all languages."""
    kinds, denies = defaultdict[int, int](int), defaultdict[int, int](int)
    for place, (lang, patterns) in enumerate(keyword_patterns().items()):
        tokenizer, is_unspaced = Tokenizer(lang), lang in ("zh", "ja")
        known = [*islice(wordfreq.iter_wordlist("nb" if lang == "no" else lang), KNOWN_WORDS)]
        for kind, pattern in patterns.items():
            found = {match for word in known if (match := pattern.search(word))}
            if is_unspaced:
                texts = {match[0] for match in found} | set(re.findall(r"\w{2,}", pattern.pattern))
                keys = [_last_pair(_telling(text, lang), tokenizer) for text in texts]
            else:
                tokens = (tokenizer.words(match.string) for match in found)
                wanted = {own[-1] if "'t" in own or len(own) == 1 else "" for own in tokens} - {""}
                least = 0 if kind == "negation" or lang == "en" else FOREIGN_KEYWORD
                keys = [form_hash(each) for each in wanted if surface.size(each) >= least]
            for key in keys:
                denies[key] |= (kind == "negation") << place
                kinds[key] |= kind != "negation" and 1 << KEYWORDS.index(kind)
    order = sorted(kinds)
    return {
        "keys": np.array(order, np.uint32),
        "kinds": np.array([kinds[key] for key in order], np.uint16),
        "denies": np.array([denies[key] for key in order], np.uint32),
        "names": np.array([*keyword_patterns()]),
    }


def _telling(text: str, lang: str) -> str:
    """The two characters of a word that other words use least."""
    pairs = (text[at : at + 2] for at in range(max(len(text) - 1, 1)))
    return min(pairs, key=_pair_frequencies(lang).__getitem__)


@cache
def _pair_frequencies(lang: str) -> Counter[str]:
    counts = Counter[str]()
    for word, share in islice(wordfreq.get_frequency_dict(lang).items(), KNOWN_WORDS):
        counts.update({word[at : at + 2]: share for at in range(len(word) - 1)})
    return counts


def _last_pair(text: str, tokenizer: Tokenizer) -> int:
    return int(hash_tokens(tokenizer.split([text])).grams[len(text) - 1, len(text) - 1])


def dictionary(lang: str, pairs: Sequence[tuple[str, str]]) -> Arrays:
    """From pairs of an English text and the same in this language, by IBM model 1."""
    pairs = [each for each in pairs if each[0] != each[1] and len(each[0]) < LONGEST]
    lengths = np.log([[surface.size(text) + 6 for text in each] for each in pairs])
    line, code, _ = _content("en", [each[0] for each in pairs])
    own_line, own_code, stem = _content(lang, [each[1] for each in pairs])
    keys, word = np.unique(stem, return_inverse=True)

    # Each word meets each English word of its line.
    counts = np.bincount(line, minlength=len(pairs))
    token, partner = ranges((counts.cumsum() - counts)[own_line], counts[own_line])
    links, link = np.unique(word[token] * CODES + code[partner], return_inverse=True)
    (of_word, of_code), chance = np.divmod(links, CODES), np.ones(len(links))
    unaligned = np.bincount(word)[word] / len(word)
    for _ in range(ROUNDS):
        total = np.bincount(token, chance[link], len(word)) + unaligned
        aligned = np.bincount(link, chance[link] / total[token])
        chance = aligned / (np.bincount(of_code, aligned)[of_code] + 1)

    is_kept = aligned >= np.maximum(LEAST_SHARE * np.bincount(word)[of_word], LEAST_COUNT)
    best = np.lexsort((-aligned, of_word))
    best = best[is_kept[best]]
    rank = np.arange(len(best)) - of_word[best].searchsorted(of_word[best])
    values = np.zeros((len(keys), LINKS + 1), np.uint16)
    values[of_word[best[rank < LINKS]], rank[rank < LINKS]] = of_code[best[rank < LINKS]]

    meets = (values[word[token], :LINKS] == code[partner, None]).any(axis=1)
    meets |= own_code[token] == code[partner]
    values[:, LINKS] = _reliability(word, np.bincount(token, meets, len(word)) > 0, len(keys))
    is_linked = values[:, 0] > 0
    return {
        "keys": keys[is_linked],
        "values": values[is_linked],
        "english": _reliability(code, np.bincount(partner, meets, len(code)) > 0, CODES),
        "length": np.median(lengths[:, 1] - lengths[:, 0]),
    }


def _content(lang: str, texts: list[str]) -> tuple[Ints, Ints, Hashes]:
    """The line, the code and the stem of each word, and of each pair of Chinese characters."""
    spans = join(Tokenizer(lang).split([*map(clean, texts)]))
    tokens = hash_spans(*spans)
    _, sound, code = words.spell(spans, tokens)
    pairs = words.pairs(sound, tokens)
    single = (tokens.traits[[PUNCTUATION, NUMBER, END]].sum(axis=0) == 0).nonzero()[0]
    at = np.concatenate([single, pairs.nonzero()[0]])
    stems = np.concatenate([tokens.stems[single], pairs[pairs > 0]])
    return tokens.segment[at], code[at].astype(np.int64), stems


def _reliability(word: Ints, is_found: Floats, size: int) -> Ints:
    """The find that a link was learned from does not count."""
    found = np.maximum(np.bincount(word, is_found, size) - 1, 0)
    return ((found / (np.bincount(word, minlength=size) + 1) * 15).round() * SURE / 15).astype("u1")
