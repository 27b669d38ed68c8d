"""What a check is given: one candidate, with its source, its rivals and some cheap counts.

The counts are made for a whole batch at once. They let a check pass an ordinary candidate without
reading it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np

from selector.checks.prose import STOPS, size
from selector.checks.terms import Glossary
from selector.checks.tongues import frequencies
from selector.languages import language
from selector.table import Table
from selector.text.batch import STEM, Batch
from selector.text.tokens import CAPITAL, END, LETTERS, NUMBER, PUNCTUATION, form_hash

# Markup, addresses and debris each have one of these. The ranges start the pairs of mojibake.
_SIGN = re.compile(r"[<>{}\[\]%&@$#*_`/\\\x00-\x08\x1b\x80-\x9fÂ-ÅÎ-Ñ×-Ùà-éðĠ√‚⁇▁\ufffd]")
_VERY_COMMON = 4.2  # In the frequency tables' unit: one word in 2,000.
_LONG_TOKEN = 20
_ALIKE = 0.9
# By the last bits of a token's hash: whether it ends a sentence or joins a remark to one.
_IS_BREAK = np.zeros(1 << 12, np.float32)
_IS_BREAK[[form_hash(sign) % len(_IS_BREAK) for sign in (*STOPS, *":：(（[/|—–-→>", "...")]] = 1

T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    """What all rows share. Languages have no variety, and are "" if unknown."""

    source_lang: str
    target_lang: str
    glossary: Glossary | None
    frequencies: Table | None  # Of the target language.
    lexicon: Table | None
    adequacy: Any

    @classmethod
    def of(
        cls, source: str, target: str, glossary: Glossary | None, resources: Mapping[str, Any]
    ) -> Self:
        source, target = language(source), language(target)
        learned = resources.get("lexicon"), resources.get("adequacy")
        return cls(source, target, glossary, frequencies(target), *learned)


@dataclass(slots=True, eq=False)
class Source:
    """A source, and what its candidates share."""

    setting: Setting
    batch: Batch
    index: int  # The row's place in the batch.
    text: str  # The source, cleaned.
    raw: str
    size: float
    has_signs: bool
    numbers: float
    breaks: float  # Stops, colons, dashes and opening brackets.
    agreement: float  # The least of any candidate.
    cases: list["Case"]
    memo: dict[Any, Any]  # For costly results that several candidates need.


@dataclass(slots=True, eq=False)
class Case:
    source: Source
    engine: int
    text: str  # Cleaned, and without unknown-word marks.
    raw: str
    size: float
    has_signs: bool
    tokens: int
    agreement: float  # The share of its letters in words that rivals have too.
    repeats: float  # Bigrams that it has more than once.
    echoes: float  # Words that recur at once, and tokens long enough to hold a loop.
    copied: float  # Bigrams of the source that end in a lower-case word.
    common: float  # Very common words of the target language.
    own_capitals: float  # Capitalised words that no other text of the row has.
    breaks: float
    faults: tuple[str, ...] = ()
    is_yardstick: bool = True

    @property
    def rivals(self) -> list["Case"]:
        """The other candidates that are still fit to compare with."""
        return [case for case in self.source.cases if case.is_yardstick and case is not self]

    @property
    def is_like_rivals(self) -> bool:
        """Whether there is so little to choose between them that a blemish may decide."""
        return self.agreement >= _ALIKE


def remembered(compute: Callable[[Case], T]) -> Callable[[Case], T]:
    """Compute a costly result once for each text of a row."""

    def recall(case: Case) -> T:
        memo, key = case.source.memo, (compute, case.text)
        if key not in memo:
            memo[key] = compute(case)
        return memo[key]

    return recall


def cases(batch: Batch, raw: Sequence[Sequence[str]], setting: Setting) -> Iterator[list[Case]]:
    """Each row's cases."""
    counts, lengths = _counts(batch, setting.frequencies), batch.tokens.lengths.tolist()
    segment, has_sign = len(batch.rows), _SIGN.search
    for index, (row, given) in enumerate(zip(batch.rows, raw, strict=True)):
        own: list[Case] = []
        numbers, *_, breaks = counts[index]
        source = Source(
            setting, batch, index, row.source, given[0], size(row.source),
            has_sign(given[0]) is not None, numbers, breaks, 1.0, own, {},
        )  # fmt: skip
        for engine, text in enumerate(row.candidates):
            _, letters, agreed, repeats, copied, common, capitals, echoes, breaks = counts[segment]
            agreement, written = agreed / (letters or 1), given[engine + 1]
            own.append(
                Case(
                    source, engine, text, written, size(text), has_sign(written) is not None,
                    lengths[segment], agreement, repeats, echoes, copied, common, capitals, breaks,
                )
            )  # fmt: skip
            if agreement < source.agreement:
                source.agreement = agreement
            segment += 1
        yield own
        own.clear()  # Breaks the cycle, so that the batch is freed at once.


def _counts(batch: Batch, table: Table | None) -> list[list[float]]:
    """[segments, 9]: the sums that `cases` unpacks."""
    traits, engines = batch.tokens.traits, batch.engines
    word = 1 - traits[PUNCTUATION] - traits[END]  # [tokens]
    votes = batch.shares[1:, STEM].sum(axis=0)  # [tokens]: candidates that have this stem.
    capital = traits[CAPITAL] * (batch.tokens.position > 0)
    letters = traits[LETTERS] * word
    values = np.empty((9, len(word)), np.float32)
    values[0] = traits[NUMBER]
    values[1] = letters
    values[2] = letters * (votes - 1) / max(engines - 1, 1)
    values[3] = batch.copies[1] > 1
    values[4] = batch.shares[0, 1] * (word - traits[CAPITAL] - traits[NUMBER] > 0)
    values[5] = 0 if table is None else word * (table[batch.tokens.lower][:, 0] > _VERY_COMMON)
    values[6] = capital * (votes + batch.shares[0, STEM] == 1)
    values[7] = traits[LETTERS] >= _LONG_TOKEN
    lower, bigrams = batch.tokens.lower, batch.tokens.grams[1]
    echo = (lower[3:] == lower[2:-1]) | (lower[3:] == lower[1:-2]) | (bigrams[3:] == bigrams[:-3])
    values[7, 3:] += echo * word[3:] * (batch.tokens.position[3:] > 0)
    values[8] = _IS_BREAK.take(lower & (len(_IS_BREAK) - 1)) * traits[PUNCTUATION]
    return np.add.reduceat(values, batch.tokens.starts, axis=1).T.tolist()
