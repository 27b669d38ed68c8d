"""What a check is given: one candidate, with its source, its rivals and some cheap counts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

from selector.arrays import Floats
from selector.checks import counts
from selector.checks.prose import size
from selector.checks.terms import Glossary
from selector.languages import language
from selector.table import Table
from selector.text.batch import Batch

T = TypeVar("T")


class Setting(NamedTuple):
    """What all rows share. Languages have no variety, and are "" if unknown."""

    source_lang: str
    target_lang: str
    glossary: Glossary | None
    kinds: Floats  # For `counts.count`.
    lexicon: Table | None
    adequacy: Any

    @classmethod
    def of(
        cls, source: str, target: str, glossary: Glossary | None, resources: Mapping[str, Any]
    ) -> Self:
        source, target = language(source), language(target)
        learned = resources.get("lexicon"), resources.get("adequacy")
        return cls(source, target, glossary, counts.kinds(target), *learned)


@dataclass(slots=True, eq=False, repr=False, match_args=False)
class Source:
    """A source, and what its candidates share."""

    setting: Setting
    batch: Batch
    index: int  # The row's place in the batch.
    text: str  # The source, cleaned.
    raw: str
    size: float
    has_signs: bool  # Such as markup, addresses and debris have.
    numbers: float
    repeats: float
    breaks: float  # Stops, colons, dashes and opening brackets.
    agreement: float  # The least of any candidate.
    cases: list["Case"]
    memo: dict[Any, Any]  # For costly results that several candidates need.


@dataclass(slots=True, eq=False, repr=False, match_args=False)
class Case:
    source: Source
    engine: int
    text: str  # Cleaned, and without unknown-word marks.
    raw: str
    size: float
    has_signs: bool
    tokens: int
    agreement: float  # The share of its letters in words that rivals have too.
    kept: float  # The share of its letters in words that the source has too.
    repeats: float  # Bigrams that it has more than once.
    echoes: float  # Words that recur at once.
    long: float  # Tokens that are long enough to hold a loop.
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
    def unshared(self) -> float:
        """About how many of its letters are in words that rivals lack."""
        return (1 - self.agreement) * self.size


def remembered(compute: Callable[[Case], T]) -> Callable[[Case], T]:
    """Compute a costly result once for each text of a row."""

    def recall(case: Case) -> T:
        memo, key = case.source.memo, (compute, case.text)
        if key not in memo:
            memo[key] = compute(case)
        return memo[key]

    return recall


def cases(batch: Batch, raw: Sequence[Sequence[str]], setting: Setting) -> list[Source]:
    """Each row's source, which holds its cases."""
    sources = []
    sums, lengths = counts.count(batch, setting.kinds), batch.tokens.lengths.tolist()
    segment, rivals = len(batch.rows), max(batch.engines - 1, 1)
    for index, (row, given) in enumerate(zip(batch.rows, raw, strict=True)):
        own: list[Case] = []
        breaks, signs, _, numbers, repeats = sums[index][:5]
        source = Source(
            setting, batch, index, row.source, given[0], size(row.source),
            signs > 0, numbers, repeats, breaks, 1.0, own, {},
        )  # fmt: skip
        for engine, text in enumerate(row.candidates):
            (
                breaks,
                signs,
                common,
                _,
                repeats,
                letters,
                agreed,
                kept,
                copied,
                capitals,
                echoes,
                long,
            ) = sums[segment]
            letters, written = letters or 1, given[engine + 1]
            agreement = agreed / letters / rivals
            # Cleaning hides escapes and control characters from the counts.
            has_signs = signs > 0 or written.strip() != text
            own.append(
                Case(
                    source, engine, text, written, size(text), has_signs, lengths[segment],
                    agreement, kept / letters, repeats, echoes, long, copied, common, capitals,
                    breaks,
                )
            )  # fmt: skip
            if agreement < source.agreement:
                source.agreement = agreement
            segment += 1
        sources.append(source)
    return sources
