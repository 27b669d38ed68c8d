"""`manifest.json`: what a model is, and which files hold it."""

import json
import math
from dataclasses import asdict, dataclass, field, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from selector.errors import ModelError
from selector.model.migration import migrate

FORMAT = 3
NAME = "manifest.json"


@dataclass(frozen=True)
class NetworkSpec:
    inputs: list[str]
    linear_weights: list[float]  # What a matching n-gram of each order adds, then what a word does.
    per_word: bool = False  # Whether the utility is divided by the row's mean length.


@dataclass(frozen=True)
class RankerSpec:
    features: list[str]  # The SVM's inputs.
    scale: float  # The typical margin between the best two candidates, in the SVM's units.
    engine_bias: list[float]  # Added to each engine's score, in typical margins.
    penalties: dict[str, float]  # What one unit of a feature costs, in typical margins.
    symmetric: bool = False  # Whether it treats all engines alike, but for `engine_bias`.


@dataclass(frozen=True)
class QualitySpec:
    features: list[str]
    meaning: str
    lowest: float
    highest: float
    # The lowest and highest value of some features in ordinary training rows, and the inputs of the
    # regression for rows outside those ranges. Both are empty before format 3.
    usual: dict[str, list[float]] = field(default_factory=dict)
    plain_features: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SignalSpec:
    name: str
    mean: dict[str, float]  # For each engine that has this signal, as is the next.
    deviation: dict[str, float]
    reach: float = 0.0  # The most deviations that a value in training was from its mean.


@dataclass(frozen=True)
class QeSpec:
    """How to follow the signal `qe`. See `selector.qe.following`."""

    weights: list[float]  # Of the leads by the signal, by the ranker, and of being preferred.
    confidence: list[float]
    usual_size: float  # Of a source, in bytes.
    size_cost: float  # How far the log-odds of quality fall for each log-unit of size above that.


@dataclass(frozen=True)
class Manifest:
    engines: list[str]
    source_lang: str
    target_lang: str
    ranking: list[str]  # The engines, best first.
    win_rates: list[float]  # For each engine, the share of rows where no other was better.
    families: list[str] = field(default_factory=list)
    signals: list[SignalSpec] = field(default_factory=list)
    network: NetworkSpec | None = None
    ranker: RankerSpec | None = None  # None when choosing did not pay, and `ranking` decides.
    quality: QualitySpec | None = None
    qe: QeSpec | None = None  # Only with the general model's ranker.
    # The engines that gave "lists" or "marks" of unknown words.
    unknowns: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # What a retraining starts from.
    fingerprint: str = ""  # Of the data and settings.
    data: dict[str, int] = field(default_factory=dict)
    measured: dict[str, Any] | None = None  # None if the data allowed no unbiased measurement.
    files: dict[str, str] = field(default_factory=dict)  # Each artifact's, named after its content.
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
        return _checked(_parse(migrate(fields), Manifest, "the manifest"))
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
    engines = manifest.engines
    biases = manifest.ranker.engine_bias if manifest.ranker else engines
    sizes = {len(engines), len(manifest.win_rates), len(biases)}
    if (
        len(engines) < 2
        or not all(engine.isprintable() for engine in engines)
        or sizes != {len(set(engines))}
        or sorted(manifest.ranking) != sorted(engines)
    ):
        raise ValueError("its lists of engines do not agree")
    if (manifest.ranker or manifest.quality) and not manifest.families:
        raise ValueError("it has no feature families")
    for engine, kind in manifest.unknowns.items():
        if engine not in engines or kind not in ("lists", "marks"):
            raise ValueError(f"'unknowns' has {kind!r} for {engine!r}")
    return manifest


def _parse(value: Any, kind: Any, name: str) -> Any:
    """A value from JSON as the annotation `kind` has it. Raises ValueError if it does not fit."""
    outer, inner = get_origin(kind), get_args(kind)
    if outer is UnionType:
        return None if value is None else _parse(value, inner[0], name)
    if outer is list and isinstance(value, list):
        return [_parse(each, inner[0], name) for each in value]
    if outer is dict and isinstance(value, dict):
        return {key: _parse(each, inner[1], name) for key, each in value.items()}
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        kinds = kind.__annotations__
        return kind(**{key: _parse(each, kinds[key], key) for key, each in value.items()})
    number = type(value) in (int, float) and math.isfinite(value)
    if kind is Any or (number if kind is float else type(value) is kind):
        return value
    raise ValueError(f"{name!r} is of the wrong type")


def damaged(path: Path, why: str) -> ModelError:
    return ModelError(
        f"{path} is damaged or no part of a selector model ({why}); "
        "copy the model again or retrain it"
    )
