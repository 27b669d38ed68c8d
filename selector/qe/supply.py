"""Fills in the signal `qe` from a quality model."""

from collections.abc import Callable

from selector.checks import GRAVE, Screening
from selector.qe import NAME
from selector.text.row import Row

Score = Callable[[str, str], float]  # From a source and its translation.


def with_qe(row: Row, screening: Screening, score: Score) -> Row:
    """Scoring is slow, so it passes over what the checks set aside or found worthless.

    Equal texts share one estimate, also one that came with the row.
    """
    signals = [dict(own) for own in row.signals or [{}] * len(row.candidates)]
    given = zip(row.candidates, signals, strict=True)
    known = {text: own[NAME] for text, own in given if NAME in own}
    for text, usable, faults in zip(
        row.candidates, screening.usable, screening.faults, strict=True
    ):
        if usable and GRAVE.isdisjoint(faults) and row.source and text not in known:
            known[text] = score(row.source, text)
    for text, own in zip(row.candidates, signals, strict=True):
        if text in known:
            own.setdefault(NAME, known[text])
    return row._replace(signals=signals)
