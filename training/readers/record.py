"""What every file format is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class Wanted:
    """What to look for in a file. A language is None when the user named none."""

    engines: tuple[str, ...]
    source_lang: str | None = None
    target_lang: str | None = None
    memory: bool = False  # Earlier translations: target text alone will do.


@dataclass(frozen=True, slots=True)
class Record:
    """One translated or scored segment, with whatever the file says about the engines behind it."""

    where: str  # Such as "edits.csv, line 12".
    source: str  # Empty for target text alone.
    target: str  # The reference or post-edit. Empty for a row that has only scores.
    candidates: Mapping[str, str] = field(default_factory=dict)  # By engine; may lack some.
    unknowns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # By engine.
    post_edit: bool | None = None  # None when the format cannot tell, as in a plain TMX.
    edited_from: str | None = None  # The engine that was shown, to be edited or given `score`.
    propensity: float | None = None
    document: str | None = None
    scores: Mapping[str, float] = field(default_factory=dict)  # By engine; may lack some.
    score: float | None = None  # Of the output that was shown.
    signals: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # By engine and name.


class Reason(StrEnum):
    NO_SOURCE = "no source text"
    NO_TARGET = "no translation"
    NO_SCORE = "no translation or score"
    NO_OUTPUT = "a score but no engine output"
    REPEATED_HEADER = "the header again"
    SPREADSHEET_ERROR = "a spreadsheet error in place of text"
    NOT_TRANSLATABLE = "marked as not to be translated"
    UNCONFIRMED = "not confirmed by a translator"
    MACHINE_OUTPUT = "machine output that nobody confirmed"
    COPIED_SOURCE = "a copy of the source that nobody confirmed"
    OTHER_LANGUAGES = "in other languages"


@dataclass(frozen=True, slots=True)
class Skipped:
    """A segment that holds no usable translation or score."""

    where: str
    reason: Reason
