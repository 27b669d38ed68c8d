"""Finds columns that have slipped, or that hold something other than their name says."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.feature_extraction import FeatureHasher

from selector.arrays import Bools, Floats
from training.corpus.example import Example
from training.corpus.likeness import phrases, resemblances
from training.corpus.validation.stretches import stretches, where

_SHIFTS = (-1, 1, -2, 2, -3, 3)
_POOR = 0.2  # A resemblance. Few engines are so far from the translations for long.
_SHARED = 0.04  # About the resemblance that names and numbers give a source and its translation.
_SAMPLE = 4000  # Rows.
_FIRST = 1000  # Rows that show how an engine's wording differs from the translations'.
_CLEARLY = 4.0  # Standard errors. Columns that are in order fall on the other side of 0.


def shifted_outputs(examples: Sequence[Example], engines: Sequence[str]) -> Iterator[str]:
    for rows in stretches([each for each in examples if each.reference]):
        own = _fit(rows)
        for shift in _SHIFTS if own.mean(axis=0).min() < _POOR else ():
            for engine in _far_above(_fit(rows, shift), own).nonzero()[0].tolist():
                yield _misaligned(rows, f"{engines[engine]} matches the translation", shift)


def shifted_source(examples: Sequence[Example]) -> Iterator[str]:
    """Another language shares few words with the outputs, but its lengths follow theirs."""
    for rows in stretches(examples):
        source = np.log1p([len(each.row.source) for each in rows])
        output = np.log1p([max(map(len, each.row.candidates)) for each in rows])
        ratios = np.array([source - np.roll(output, -shift) for shift in (0, *_SHIFTS)])
        own, *shifted = np.abs(ratios - np.median(ratios, axis=1, keepdims=True)).mean(axis=1)
        if 2 * min(shifted) + 0.05 < own:
            yield _misaligned(rows, "the source matches the outputs", _SHIFTS[np.argmin(shifted)])


def foreign_translations(examples: Sequence[Example]) -> Iterator[str]:
    """Translations that are really the sources, or that belong to no row nearby."""
    # Where all outputs are the same, the engines may have failed and echoed the source.
    varied = [each for each in examples if each.reference and len(set(each.row.candidates)) > 1]
    for rows in stretches(varied, 50):
        if (own := _fit(rows)).mean(axis=0).min() >= _POOR:
            continue
        like_source = np.array([resemblances(r.row.candidates, r.row.source) for r in rows])
        if _far_above(like_source - _SHARED, own).all():
            yield (
                f"source and translation look swapped: {where(rows)}, the outputs resemble the "
                "source column and not the translations; correct the header"
            )
        elif own.mean(axis=0).max() <= 1.4 * _fit(rows, len(rows) // 2).mean(axis=0).max():
            yield (
                f"the translations seem unrelated to their rows: {where(rows)}, they resemble the "
                "outputs no more than those of other rows; check the export"
            )


def copied_references(examples: Sequence[Example], engines: Sequence[str]) -> Iterator[str]:
    rows = [each for each in examples if each.reference and each.edited_from is None]
    for run in stretches([each for each in rows if each.is_open], 50):
        same = np.mean([[text == r.reference for text in r.row.candidates] for r in run], axis=0)
        if same.max() >= 0.95:
            yield (
                f"the references are a copy of {engines[same.argmax()]}'s output {where(run)}; "
                "give people's translations, name the column post_edit if they are edits"
            )


def swapped_references(examples: Sequence[Example], engines: Sequence[str]) -> Iterator[str]:
    """An engine prefers some phrases and translators others. After a swap, that is reversed."""
    rows = [each for each in examples if each.reference]
    rows = rows[:: len(rows) // _SAMPLE + 1]
    if not (runs := [run for size in (100, 400) for run in stretches(range(100, len(rows)), size)]):
        return
    hashed = FeatureHasher(2**16, input_type="string", alternate_sign=False).transform
    translated = hashed(phrases(each.reference or "") for each in rows)
    for engine, name in enumerate(engines):
        # [rows, hashes], sparse: 1 for a phrase of the output alone, -1 for one of the translation.
        habits = hashed(phrases(each.row.candidates[engine]) for each in rows) - translated
        for run in runs:
            first = habits[: min(run[0], _FIRST)]
            usual = first.sum(axis=0).A1 / (abs(first).sum(axis=0).A1 + 10)
            as_usual = habits[run] @ usual
            if as_usual.mean() * len(run) ** 0.5 < -_CLEARLY * as_usual.std() - 1e-9:
                yield (
                    f"{name} and the translations look swapped: {where(rows[run[0] : run[-1] + 1])}"
                    ", each is worded as the other is in the first rows; correct the header"
                )


def _fit(rows: Sequence[Example], shift: int = 0) -> Floats:
    """[rows, engines]: how much the outputs resemble the translations `shift` rows further down."""
    pairs = zip(rows, [*rows[shift:], *rows[:shift]], strict=True)
    return np.array([resemblances(a.row.candidates, b.reference or "") for a, b in pairs])


def _far_above(fit: Floats, own: Floats) -> Bools:
    """[engines]: whether `fit` is the higher in most rows, and much the higher on average."""
    return ((fit > own).mean(axis=0) > 0.75) & (fit.mean(axis=0) > 1.5 * own.mean(axis=0))


def _misaligned(rows: Sequence[Example], what: str, shift: int) -> str:
    return (
        f"the data is misaligned: {where(rows)}, {what} {abs(shift)} row(s) "
        f"{'below' if shift > 0 else 'above'}; look for a line that was lost or added around there"
    )
