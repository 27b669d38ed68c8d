"""Finds language codes, or files, that have source and target the wrong way round."""

from collections.abc import Iterator, Sequence

from selector.bundled import frequency_files
from selector.table import Table
from selector.text.tokens import LETTERS, PUNCTUATION, Tokenizer, unpack
from training.corpus.example import Example
from training.corpus.validation.stretches import stretches, where

_CLEARLY = 1.0  # In mean log frequency.


def reversed_languages(examples: Sequence[Example], source: str, target: str) -> Iterator[str]:
    """Goes by the bundled word frequencies, which either of the languages may have."""
    for side, other, lang in (("source", "target", source), ("target", "source", target)):
        for path in frequency_files(lang).values():
            table, tokenizer = Table.load(path), Tokenizer(lang)
            for rows in stretches(examples, 50):
                sources = [each.row.source for each in rows]
                outputs = [max(each.row.candidates, key=len) for each in rows]
                lead = _familiarity(outputs, table, tokenizer) - _familiarity(
                    sources, table, tokenizer
                )
                if (lead if side == "source" else -lead) > _CLEARLY:
                    yield (
                        f"the languages look reversed: --{side}-lang is {lang}, but {where(rows)} "
                        f"it is the {other} text that looks like {lang}; correct the two codes"
                    )


def _familiarity(texts: Sequence[str], table: Table, tokenizer: Tokenizer) -> float:
    """The mean log frequency of the words, in the language of `table`."""
    tokens = unpack(tokenizer.pack(texts))
    words = (tokens.traits[LETTERS] > 0) > tokens.traits[PUNCTUATION]
    return float(table[tokens.lower[words]].sum() / max(1, words.sum()))
