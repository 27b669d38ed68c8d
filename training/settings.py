"""What a training run is told."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from selector.errors import UsageError
from selector.features import FAMILIES
from selector.model.manifest import Manifest
from training.readers import Wanted
from training.targets.labels import Schedule

PAPER = ("surface", "unknowns", "pos", "dependencies")
SYNTAX = ("pos", "dependencies")
PRETRAINED = ("fluency", "adequacy")
_FAST = (*PAPER, "consensus", "language", "record", "lexicon", "matches", "frequency", "background")
PRESETS = {"paper": PAPER, "fast": _FAST, "best": (*_FAST, *PRETRAINED)}

_MOST_ENGINES = 16
_COLUMNS = {"source", "reference", "target", "post_edit", "edited_from", "propensity", "document"}
_ARGUMENTS = {"model", "unknowns"}  # Of `choose`, where engines are keywords too.


@dataclass(frozen=True)
class Settings:
    engines: tuple[str, ...] = ("rbmt", "smt")
    source_lang: str = ""
    target_lang: str = ""
    preset: str = "fast"
    labels: str = "anneal"
    metric: str = "bleu"
    features: tuple[str, ...] = ()  # Instead of the preset's families, and all kept.
    syntax: tuple[str, ...] = ()  # Annotators' folders, besides the bundled ones.
    fluency_model: str = ""
    adequacy_model: str = ""
    # How far BLEU's brevity penalty counts at least, from 0 to 1. At 0 a selector would be rewarded
    # for dropping words wherever the engines are wordier than the references.
    least_brevity: float = 0.3
    seed: int = 0
    trial: bool = False  # Not inherited: any later training replaces such a model.
    schedule: Schedule = field(default_factory=Schedule)

    @property
    def plain(self) -> bool:
        """The paper's classifier: not weighted, not tuned, and with no falling back."""
        return self.preset == "paper"

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.engines, self.source_lang or None, self.target_lang or None)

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
        new = replace(new, syntax=syntax, trial=bool(given.get("trial")))
        if languages and not (new.source_lang and new.target_lang):
            raise UsageError("name the languages, such as --source-lang sv --target-lang en")
        new._check()
        return new

    def is_same_task(self, manifest: Manifest) -> bool:
        ours = list(self.engines), self.source_lang, self.target_lang
        return ours == (manifest.engines, manifest.source_lang, manifest.target_lang)

    def _check(self) -> None:
        names = {engine.lower() for engine in self.engines}
        if not 2 <= len(self.engines) == len(names) <= _MOST_ENGINES:
            raise UsageError(f"--engines takes 2 to {_MOST_ENGINES} different names, such as a,b")
        if not "".join(self.engines).isprintable():
            raise UsageError(f"--engines takes printable names, not {self.engines}")
        if taken := names & (_COLUMNS | _ARGUMENTS):
            raise UsageError(f"an engine cannot be called {min(taken)!r}; rename its column")
        if unknown := set(self.features) - FAMILIES.keys():
            raise UsageError(f"no family {min(unknown)!r}; --features takes {', '.join(FAMILIES)}")
        if self.schedule.start not in (starts := ("random", "ngram", *self.engines)):
            raise UsageError(f"--start takes one of {', '.join(starts)}")


def _among(kind: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that are fields of `kind` and not None."""
    names = (each.name for each in fields(kind))
    return {name: values[name] for name in names if values.get(name) is not None}
