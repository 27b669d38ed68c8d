"""What a training run is told."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from selector.engines import check_engines
from selector.errors import UsageError
from selector.features import FAMILIES
from selector.languages import agree
from selector.model.general import DEFAULT_ENGINES
from selector.model.manifest import Manifest
from selector.text.tokens import Tokenizer
from training.readers import Wanted


@dataclass(frozen=True)
class Preset:
    families: tuple[str, ...]
    # Whether it has the linear SVM, tuned and weighted, and falls back if that loses. Otherwise it
    # has the paper's classifier, whatever that gains.
    tuned: bool = True


def _families(*presets: str) -> tuple[str, ...]:
    return tuple(name for name, family in FAMILIES.items() if family.preset in presets)


PRESETS = {
    "paper": Preset(_families("paper"), tuned=False),
    "fast": Preset(_families("paper", "fast")),
    "best": Preset(_families("paper", "fast", "best")),
}


@dataclass(frozen=True)
class Schedule:
    """Of the annealing. Temperatures follow the size of a typical move, so any data suits it."""

    start: str = "random"  # Or "ngram", or an engine's name.
    move_size: int = 1  # Sentences per move.
    cooling: float = 0.8  # The temperature's factor after each sweep over the rows.
    sweeps: int = 40  # Stop after so many,
    patience: int = 3  # or after so many in a row that changed no score.


@dataclass(frozen=True)
class Settings:
    engines: tuple[str, ...] = DEFAULT_ENGINES
    source_lang: str = ""
    target_lang: str = ""
    preset: str = "fast"
    labels: str = "anneal"
    metric: str = ""  # Unless one is named, the data decides between scores and BLEU.
    features: tuple[str, ...] = ()  # Instead of the preset's families, and all kept.
    syntax: tuple[str, ...] = ()  # Annotators' folders, besides the bundled ones.
    fluency_model: str = ""
    adequacy_model: str = ""
    qe: str = ""  # A quality model's folder.
    seed: int = 0
    outdated: int = 0  # How many rows at the start of the data are from before an engine changed.
    trial: bool = False  # Not inherited: any later training replaces such a model.
    schedule: Schedule = field(default_factory=Schedule)

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.engines, self.source_lang or None, self.target_lang or None)

    @cached_property
    def tokenizers(self) -> tuple[Tokenizer, Tokenizer]:
        return Tokenizer(self.source_lang), Tokenizer(self.target_lang)

    @property
    def tuned(self) -> bool:
        return PRESETS[self.preset].tuned

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        """The settings that a model was trained with."""
        saved: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in _among(cls, manifest.settings).items()
        }
        schedule = Schedule(**_among(Schedule, saved.pop("schedule", {})))
        return replace(cls(schedule=schedule), **saved)

    def updated(self, given: Mapping[str, Any], languages: bool = True) -> Self:
        """With those of `given` that are settings and not None; checked."""
        kept = replace(self, features=()) if given.get("preset") else self
        schedule = replace(self.schedule, **_among(Schedule, given))
        new = replace(kept, **_among(Settings, given), schedule=schedule)
        # A retraining may start in another folder, as it does from cron.
        syntax = tuple(str(Path(folder).absolute()) for folder in new.syntax)
        qe = new.qe and str(Path(new.qe).absolute())
        new = replace(new, syntax=syntax, qe=qe, trial=bool(given.get("trial")))
        if languages and not (new.source_lang and new.target_lang):
            raise UsageError("name the languages, such as --source-lang sv --target-lang en")
        new._check()
        return new

    def is_same_task(self, manifest: Manifest) -> bool:
        return (
            list(self.engines) == manifest.engines
            and agree(self.source_lang, manifest.source_lang)
            and agree(self.target_lang, manifest.target_lang)
        )

    def _check(self) -> None:
        check_engines(self.engines)
        if unknown := set(self.features) - FAMILIES.keys():
            raise UsageError(f"no family {min(unknown)!r}; --features takes {', '.join(FAMILIES)}")
        if self.schedule.start not in (starts := ("random", "ngram", *self.engines)):
            raise UsageError(f"--start takes one of {', '.join(starts)}")


def _among(kind: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that are fields of `kind` and not None."""
    names = (each.name for each in fields(kind))
    return {name: values[name] for name in names if values.get(name) is not None}
