"""Refuses data that no model should be fitted to, and names the cause."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from selector.errors import DataError
from training.corpus.example import Corpus, Example
from training.corpus.validation import columns, languages, scores
from training.corpus.validation.stretches import independent
from training.settings import Settings

FEWEST_ROWS = 50  # Distinct rows with a choice in them, for training or for any comparison.


def check_size(corpus: Corpus) -> None:
    if len(sources := {e.row.source for e in corpus.examples if e.is_open}) < FEWEST_ROWS:
        raise DataError(
            f"too little data: of {len(corpus.examples):,} rows, {len(sources)} have a source of "
            "their own and two outputs that differ and are neither empty nor untranslated; "
            f"training needs {FEWEST_ROWS}, and gains from thousands"
        )


def check_alignment(corpus: Corpus) -> None:
    """Refuse what cannot be true."""
    for cause in columns.shifted_outputs(corpus.examples, corpus.engines):
        raise DataError(cause)


def check_plausibility(
    examples: Sequence[Example], settings: Settings, *more: Callable[[list[Example]], Iterable[str]]
) -> None:
    """Refuse what is almost surely a mistake, though it could be true. `more` find more causes."""
    rows = independent(examples)
    for cause in chain(
        columns.foreign_translations(rows),
        columns.shifted_source(examples),
        columns.copied_references(rows, settings.engines),
        languages.reversed_languages(rows, settings.source_lang, settings.target_lang),
        scores.inverted_scores(examples),
        *(find(rows) for find in more),
        columns.swapped_references(rows, settings.engines),
    ):
        raise DataError(f"{cause}, or train once with --force if the data is right")
