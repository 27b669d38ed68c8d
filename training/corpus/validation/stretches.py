"""Mistakes often start partway, where an export was appended, so tests look at runs of rows."""

from collections.abc import Iterator, Sequence

from training.corpus.example import Example

_MOST = 60  # A mistake that fits between so many is too small a share to do harm.


def stretches(examples: Sequence[Example], size: int = 30) -> Iterator[Sequence[Example]]:
    """Runs of `size` rows, spread over the data and ending with its last row."""
    step = max(size // 2, len(examples) // _MOST)
    for start in reversed(range(len(examples) - size, -1, -step)):
        yield examples[start : start + size]


def where(rows: Sequence[Example]) -> str:
    return f"in rows {rows[0].number + 1:,} to {rows[-1].number + 1:,}"
