"""Counts of tokens and characters for a whole batch, by which most candidates pass unread."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any

import numpy as np

from selector.checks import langid, surface
from selector.text.batch import STEM, Batch
from selector.text.characters import code_points
from selector.text.tokens import form_hash
from selector.text.traits import CAPITAL, END, LETTERS, NUMBER, PUNCTUATION

Count = Any  # An array with a value for each candidate of a batch, or one candidate's value.


@dataclass(slots=True, eq=False, repr=False, match_args=False)
class Counts:
    """Sizes are in Latin letters, as `surface.size` has them."""

    size: Count
    shortest: Count  # The size of the row's shortest candidate.
    longest: Count
    tokens: Count
    agreement: Count  # The share of its letters in words that a rival has too, on average.
    least_agreement: Count  # Of any candidate in the row.
    copied_share: Count  # The share of its letters in words that the source has too.
    copied_bigrams: Count  # Bigrams of the source that end in a lower-case word.
    rare_words: Count  # Those that are rare or unknown in the target language.
    target_lead: Count  # The sum of `langid.leads` over its words that the source lacks.
    own_capitals: Count  # Capitalised words that no other text of the row has.
    echoes: Count  # Words that recur at once.
    long_words: Count  # Long enough to hold a loop.
    repeats: Count  # Bigrams that it has more than once.
    breaks: Count  # Stops, colons, dashes and opening brackets.
    stops: Count  # Those that more words follow.
    lost_numbers: Count  # Those of the source that it does not have exactly as they are written.
    flags: Count  # The bits below, for the text as it was given.
    source_size: Count
    source_repeats: Count
    source_breaks: Count
    source_stops: Count
    source_flags: Count

    @property
    def unshared(self) -> Count:
        """About how many of its letters are in words that rivals lack."""
        return (1 - self.agreement) * self.size


# Each flag is set by one of some characters, if one of some others follows. See `_flag_tables`.
SIGN, GLUED, GARBLED, UNK, FOREIGN, QUESTION, OPENER, WIDE = (1 << bit for bit in range(8))
_START = "\x1e"  # Put before each text.
_BREAKS = (*surface.STOPS, *":：(（[/|—–-→>", "...")
_LONG_WORD = 15  # Letters.
_SLOTS = 1 << 18  # Tokens are looked up by the last bits of their hashes. A clash costs only time.
_USUAL, _BREAK, _STOP = 1, 2, 4  # Kinds of token.
_KINDS = np.array([[_USUAL], [_BREAK], [_STOP]], np.uint8)


class Tally:
    """Makes `Counts`, with look-up tables for one target language."""

    def __init__(self, target_lang: str) -> None:
        self._first, self._second = _flag_tables(target_lang)
        usual = langid.usual_words(target_lang)
        self._kinds = np.full(_SLOTS, 0 if len(usual) else _USUAL, np.uint8)
        self._kinds[usual % _SLOTS] = _USUAL
        self._kinds[[form_hash(token) % _SLOTS for token in _BREAKS]] |= _BREAK
        self._kinds[[form_hash(token) % _SLOTS for token in (*surface.STOPS, "...")]] |= _STOP
        self._leads = langid.leads(target_lang)

    def __call__(self, batch: Batch, raw: Sequence[Sequence[str]]) -> Counts:
        """Arrays of shape [rows * engines]."""
        rows, engines, tokens = len(batch.rows), batch.engines, batch.tokens
        row = np.arange(rows).repeat(engines)  # Of each candidate.
        # Until the end, arrays run over the batch's segments: the sources, then the candidates.
        flags = self._flags([*(row[0] for row in raw), *(text for row in raw for text in row[1:])])
        texts = [row.source for row in batch.rows]
        texts += chain.from_iterable(row.candidates for row in batch.rows)
        size = np.fromiter(map(len, texts), float, len(texts))
        for at in (flags & WIDE).nonzero()[0].tolist():
            size[at] = surface.size(texts[at])
        values = self._token_values(batch)
        stacked = np.add.reduceat(np.array([*values.values()], np.float32), tokens.starts, axis=1)
        sums = dict(zip(values, stacked[:, rows:], strict=True))
        source_sums = dict(zip(values, stacked.take(row, axis=1), strict=True))
        letters = np.maximum(sums.pop("letters"), 1)
        agreement = sums.pop("agreed_letters") / letters
        copied_share = sums.pop("copied_letters") / letters
        is_lost = batch.shares[1:, 0, : batch.first] < tokens.traits[NUMBER, : batch.first]
        sizes = size[rows:].reshape(rows, engines)
        return Counts(
            size=size[rows:],
            shortest=sizes.min(axis=1)[row],
            longest=sizes.max(axis=1)[row],
            tokens=tokens.lengths[rows:],
            agreement=agreement,
            least_agreement=agreement.reshape(rows, engines).min(axis=1)[row],
            copied_share=copied_share,
            lost_numbers=batch.sum_sources(is_lost).T.ravel(),
            flags=flags[rows:],
            source_size=size[row],
            source_repeats=source_sums["repeats"],
            source_breaks=source_sums["breaks"],
            source_stops=source_sums["stops"],
            source_flags=flags[row],
            **sums,
        )

    def _flags(self, texts: list[str]) -> Count:
        """[texts]"""
        texts = [*map(str.strip, texts)]
        codes = code_points(_START.join(["", *texts, ""])).astype(np.intp)
        pairs = self._first.take(codes[:-1], mode="clip")
        pairs &= self._second.take(codes[1:], mode="clip")
        starts = [*accumulate([len(text) + 1 for text in texts[:-1]], initial=0)]
        return np.bitwise_or.reduceat(pairs, starts)

    def _token_values(self, batch: Batch) -> dict[str, Count]:
        """[tokens]: what each token adds to its segment's counts."""
        tokens, traits = batch.tokens, batch.tokens.traits
        lower, bigrams = tokens.lower, tokens.grams[1]
        kinds = self._kinds.take(lower & (_SLOTS - 1))
        has = traits.astype(bool)
        is_punctuation, is_capital, is_end = has[PUNCTUATION], has[CAPITAL], has[END]
        is_usual, is_break, is_stop = (kinds & _KINDS).astype(bool)
        is_word = ~(is_punctuation | is_end)
        is_spelled = is_word & ~has[NUMBER]
        letters = traits[LETTERS] * is_word
        in_source, in_rivals = batch.shares[0, STEM], batch.votes[STEM]
        is_own = is_spelled & (in_source == 0)

        # "a a", "a b a" or "a b c a b". The first tokens are a source's, where echoes do not count.
        echoes, stops = np.zeros(len(lower), bool), np.zeros(len(lower), bool)
        is_near = (lower[3:] == lower[1:-2]) | (bigrams[3:] == bigrams[:-3])
        echoes[3:] = (lower[3:] == lower[2:-1]) | (is_near & (letters[3:] > 3))
        stops[:-1] = is_stop[:-1] & ~is_end[1:]
        return {
            "letters": letters,
            "agreed_letters": letters * in_rivals,
            "copied_letters": letters * in_source,
            "copied_bigrams": batch.shares[0, 1] * (is_spelled & ~is_capital),
            "rare_words": is_spelled & ~is_usual,
            "target_lead": self._leads[lower * is_own][:, 0],
            "own_capitals": is_capital & (in_rivals + in_source == 0) & (tokens.position > 0),
            "echoes": is_word & echoes,
            "long_words": traits[LETTERS] >= _LONG_WORD,
            "repeats": batch.copies[1] > 1,
            "breaks": is_punctuation & is_break,
            "stops": is_punctuation & stops,
        }


tally = lru_cache(maxsize=12)(Tally)


def _flag_tables(target_lang: str) -> Count:
    """[2, characters]: the flags that each can set as the first of a pair, and as the second."""
    controls = "".join(map(chr, range(9))) + "\n\x1b"
    pairs = {  # "" stands for any character.
        # Markup, addresses and debris each have one of these.
        SIGN: ("<>{}[]%&@$#*_`\\⁇▁Ġ\ufffd" + controls + surface.BLANK_LETTERS, ""),
        GLUED: (".:?", string.ascii_lowercase + "/"),  # As in example.org, :name or T?r.
        GARBLED: (surface.MOJIBAKE_LEADS, surface.MOJIBAKE_TRAILS),
        UNK: ("N", "K"),
        QUESTION: (surface.QUESTION_MARKS, ""),
        OPENER: (_START, surface.QUOTES + "(-=→1"),
    }
    tables = np.zeros((2, 1 << 16), np.uint8)
    for flag, both in pairs.items():
        for table, characters in zip(tables, both, strict=True):
            table[[*map(ord, characters)] or slice(None)] |= flag
    for script in langid.foreign_scripts(target_lang):
        tables[:, ord(script[0]) : ord(script[-1]) + 1] |= FOREIGN
    tables[0, 0x3040:0xD7B0] |= WIDE  # Kana, Han and Hangul.
    tables[1] |= WIDE
    return tables
