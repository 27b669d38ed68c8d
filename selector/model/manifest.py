"""`manifest.json`: what a model is, and which files hold it."""

import dataclasses
import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from selector.errors import ModelError

FORMAT = 1
NAME = "manifest.json"


@dataclass(frozen=True)
class StageSpec:
    """One pass over a row. A model with costly features tries a cheap stage first."""

    families: list[str]
    features: list[str]  # The SVM's inputs.
    evidence_features: list[str]  # The evidence network's inputs; none if there is no network.
    worth: list[float]  # What a matching n-gram of each order gains, and then what a word costs.
    scale: float  # The typical lead, in the SVM's units.
    offsets: list[float]  # Added to each engine's score, in typical leads.
    settles: float = 0.0  # The lead at which no later stage is asked.


@dataclass(frozen=True)
class Manifest:
    engines: list[str]
    source_lang: str
    target_lang: str
    stages: list[StageSpec]  # Empty when choosing did not pay, and `ranking` decides.
    ranking: list[str]  # The engines, best first.
    win_rates: list[float]  # For each engine, the share of rows where no other was better.
    unknowns: dict[str, str]  # The engines that gave "lists" or "marks" of unknown words.
    settings: dict[str, Any]  # What a retraining starts from.
    fingerprint: str  # Of the data and settings.
    data: dict[str, int]
    measured: dict[str, Any] | None  # None if the data allowed no unbiased measurement.
    files: dict[str, str]  # From a part's name to its file, which is named after its content.
    notice: str = ""  # Said once, when the model is first used.
    withdrawn: bool = False  # Rolled back, so that the same data must not publish it again.
    format: int = FORMAT

    @property
    def identity(self) -> str:
        return self.fingerprint[:12]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n"


def read_manifest(path: Path) -> Manifest:
    try:
        if path.exists():
            check_inside(path, path.parent)
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise ModelError(
                f"{path} has format {fields['format']}, and this version reads up to {FORMAT}; "
                "upgrade mt-selector"
            )
        stages = [StageSpec(**each) for each in fields["stages"]]
        return _checked(Manifest(**{**fields, "stages": stages}))
    except OSError as error:
        raise ModelError(
            f"cannot read {path} ({error.strerror}); name the folder of a model, "
            "or make one with `selector-train train`"
        ) from error
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise damaged(path, f"{type(error).__name__}: {error}") from error


def check_inside(path: Path, folder: Path) -> None:
    """Refuse a link out of the model's folder, and anything that is not a plain file."""
    if not path.resolve().is_relative_to(folder.resolve()):
        raise damaged(path, "it leads out of the model's folder, which `cp -rL` mends")
    if not path.is_file():
        raise damaged(path, "it is missing, or not a plain file")


def _checked(manifest: Manifest) -> Manifest:
    records: list[StageSpec | Manifest] = [*manifest.stages, manifest]
    for record in records:
        for field in dataclasses.fields(record):
            if not _is(getattr(record, field.name), field.type):
                raise ValueError(f"{field.name!r} is of the wrong type")
    engines = manifest.engines
    sizes = {len(engines), len(manifest.win_rates), *(len(s.offsets) for s in manifest.stages)}
    if (
        len(engines) < 2
        or not all(engine.isprintable() for engine in engines)
        or sizes != {len(set(engines))}
        or sorted(manifest.ranking) != sorted(engines)
    ):
        raise ValueError("its lists of engines do not agree")
    for engine, kind in manifest.unknowns.items():
        if engine not in engines or kind not in ("lists", "marks"):
            raise ValueError(f"'unknowns' has {kind!r} for {engine!r}")
    return manifest


def _is(value: Any, kind: Any) -> bool:
    """Whether a value from JSON fits an annotation."""
    outer, inner = get_origin(kind), get_args(kind)
    if outer is UnionType:
        return any(_is(value, each) for each in inner)
    if outer:
        return isinstance(value, outer) and all(
            _is(each, inner[-1]) for each in (value.values() if outer is dict else value)
        )
    if kind is float:
        return isinstance(value, int | float) and math.isfinite(value)
    return kind is Any or isinstance(value, kind)


def damaged(path: Path, why: str) -> ModelError:
    return ModelError(
        f"{path} is damaged or no part of a selector model ({why}); "
        "copy the model again or retrain it"
    )
