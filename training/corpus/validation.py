"""Refuses data that no model should be fitted to, and names the cause.

Mistakes often start partway, where an export was appended, so most tests look at stretches of rows.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from selector.bundled import frequency_files
from selector.errors import DataError
from selector.table import Table
from selector.text.tokens import LETTERS, PUNCTUATION, Tokenizer, unpack
from training.corpus.example import Corpus, Example
from training.corpus.origin import resemblance

FEWEST_ROWS = 50  # Distinct rows with a choice in them, for training or for any comparison.
_STRETCH = 30  # Rows.
_MOST_STRETCHES = 60
_SHIFTS = (-1, 1, -2, 2, -3, 3)
_OR_FORCE = "or train with --force if the data is right"


def stretches(examples: Sequence[Example], size: int = _STRETCH) -> Iterator[Sequence[Example]]:
    """Runs of `size` rows, spread over the data and ending with its last row."""
    step = max(size, len(examples) // _MOST_STRETCHES)
    for start in reversed(range(len(examples) - size, -1, -step)):
        yield examples[start : start + size]


def check_size(corpus: Corpus) -> None:
    sources = set()
    for each in corpus.examples:
        if each.is_open:
            sources.add(each.row.source)
        if len(sources) == FEWEST_ROWS:
            return
    raise DataError(
        f"too little data: of {len(corpus.examples):,} rows, {len(sources)} have a source of their "
        "own and two outputs that differ and are neither empty nor untranslated; "
        f"training needs {FEWEST_ROWS}, and gains from thousands"
    )


def check_alignment(corpus: Corpus) -> None:
    """Refuse a column that fits a neighbouring row far better than its own."""
    for rows in stretches([each for each in corpus.examples if each.reference]):
        for engine, name in enumerate(corpus.engines):
            if (own := _fit(rows, engine)) < 0.2:
                for shift in (by for by in _SHIFTS if _fit(rows, engine, by) > 2 * own + 0.1):
                    raise _misaligned(rows, f"{name} matches the translation", shift)
    for rows in stretches(corpus.examples):
        # Another language shares few words with the outputs, but its lengths follow theirs.
        source = np.log1p([len(each.row.source) for each in rows])
        output = np.log1p([max(map(len, each.row.candidates)) for each in rows])
        own = np.abs(source - output - np.median(source - output))
        for shift in _SHIFTS:
            gap = source - np.roll(output, -shift)
            if 2.5 * np.median(np.abs(gap - np.median(gap))) + 0.02 < np.median(own):
                raise _misaligned(rows, "the source matches the outputs", shift)


def check_plausibility(corpus: Corpus, source_lang: str, target_lang: str) -> None:
    """Refuse what is almost surely a mistake, though it could be true."""
    translated = [each for each in corpus.examples if each.reference]
    for rows in stretches(translated):
        own = max(_fit(rows, engine) for engine in range(len(corpus.engines)))
        if own < 0.2:
            _check_relatedness(rows, own)
    references = [each for each in translated if each.edited_from is None and each.is_open]
    for rows in stretches(references, FEWEST_ROWS):
        for engine, name in enumerate(corpus.engines):
            if fmean(each.reference == each.row.candidates[engine] for each in rows) >= 0.95:
                raise DataError(
                    f"the references are a copy of {name}'s output {_where(rows)}; give people's "
                    f"translations, name the column post_edit if they are edits, {_OR_FORCE}"
                )
    _check_languages(corpus, source_lang, target_lang)
    _check_score_direction(translated)


def _check_relatedness(rows: Sequence[Example], own: float) -> None:
    """`own` is how much the best engine resembles the translations."""
    engines = range(len(rows[0].row.candidates))
    sources = min(
        fmean(resemblance(r.row.candidates[e], r.row.source) for r in rows) for e in engines
    )
    if sources > 2 * own + 0.1 and sources < 0.95:
        raise DataError(
            f"source and translation look swapped: {_where(rows)}, the outputs resemble the source "
            f"column and not the translations; correct the header, {_OR_FORCE}"
        )
    if own <= 1.25 * max(_fit(rows, engine, len(rows) // 2) for engine in engines):
        raise DataError(
            f"the translations seem unrelated to their rows: {_where(rows)}, they resemble the "
            f"outputs no more than those of other rows; check the export, {_OR_FORCE}"
        )


def _check_languages(corpus: Corpus, source_lang: str, target_lang: str) -> None:
    rows = [each.row for each in corpus.examples[:: -(-len(corpus.examples) // 200)]]
    sides = {
        "source": [row.source for row in rows],
        "target": [max(row.candidates, key=len) for row in rows],
    }
    for side, other, lang in (("source", "target", source_lang), ("target", "source", target_lang)):
        for path in frequency_files(lang).values():
            table = Table.load(path)
            if _familiarity(sides[other], table, lang) > _familiarity(sides[side], table, lang) + 1:
                raise DataError(
                    f"the languages look reversed: --{side}-lang is {lang}, but it is the {other} "
                    f"text that looks like {lang}; correct the two codes, {_OR_FORCE}"
                )


def _familiarity(texts: Sequence[str], table: Table, lang: str) -> float:
    """The mean log frequency of the words, in the language of `table`."""
    tokens = unpack(Tokenizer(lang).pack(texts))
    words = (tokens.traits[LETTERS] > 0) > tokens.traits[PUNCTUATION]
    return float(table[tokens.lower[words]].sum() / max(1, words.sum()))


def _check_score_direction(translated: Sequence[Example]) -> None:
    """Within a row, the output that is nearer the translation should tend to score higher."""
    gaps = [
        (each.scores[0] - each.scores[1], resemblance(first, text) - resemblance(second, text))
        for each in translated[:: max(1, len(translated) // 2000)]
        if each.scores and each.scores[0] is not None and each.scores[1] is not None
        for (first, second, *_), text in [(each.row.candidates, each.reference or "")]
    ]
    if len(gaps) >= FEWEST_ROWS:
        # Centred, since a metric and people can disagree about a whole engine.
        signs = np.sign(gaps) - np.sign(gaps).mean(axis=0)
        agreement = signs.prod(axis=1)
        if agreement.mean() < -2.5 * agreement.std() / len(gaps) ** 0.5:
            raise DataError(
                "the scores seem to run the wrong way: outputs that are nearer the translation "
                f"score lower; negate error counts and ranks, so that higher is better, {_OR_FORCE}"
            )


def _fit(rows: Sequence[Example], engine: int, shift: int = 0) -> float:
    """How much an engine's outputs resemble the translations `shift` rows further down."""
    pairs = zip(rows, [*rows[shift:], *rows[:shift]], strict=True)
    return fmean(resemblance(a.row.candidates[engine], b.reference or "") for a, b in pairs)


def _misaligned(rows: Sequence[Example], what: str, shift: int) -> DataError:
    return DataError(
        f"the data is misaligned: {_where(rows)}, {what} {abs(shift)} row(s) "
        f"{'below' if shift > 0 else 'above'}; look for a line that was lost or added before there"
    )


def _where(rows: Sequence[Example]) -> str:
    return f"from about row {rows[0].number + 1}"
