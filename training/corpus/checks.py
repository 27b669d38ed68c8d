"""Refuses data that no model should be fitted to."""

from statistics import fmean

from selector.errors import DataError
from training.corpus.example import Corpus
from training.corpus.origin import resemblance

FEWEST_ROWS = 50
_STRETCH = 30  # Rows compared at a time.
_STRETCHES = 40
_SHIFTS = (-3, -2, -1, 1, 2, 3)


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
    """Refuse outputs that fit a neighbouring row's translation far better than their own."""
    examples, margin = corpus.examples, max(_SHIFTS)
    last = len(examples) - _STRETCH - margin
    for start in range(margin, last + 1, max(_STRETCH, last // _STRETCHES)):
        rows = range(start, start + _STRETCH)
        for engine, name in enumerate(corpus.engines):

            def fit(shift: int, engine: int = engine, rows: range = rows) -> float:
                pairs = ((examples[i].row, examples[i + shift].reference) for i in rows)
                return fmean(resemblance(row.candidates[engine], text) for row, text in pairs)

            own = fit(0)
            if own < 0.2 and (shifts := [by for by in _SHIFTS if fit(by) > 2 * own + 0.1]):
                raise DataError(
                    f"the data is misaligned: from about row {start + 1}, {name} matches the "
                    f"translation {abs(shifts[0])} row(s) {'below' if shifts[0] > 0 else 'above'}; "
                    "look for a line that was lost or added before there"
                )
