"""`manifest.json`: what a model is, and which files hold it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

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
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise ModelError(
                f"{path} has format {fields['format']}, and this version reads up to {FORMAT}; "
                "upgrade mt-selector"
            )
        return Manifest(**{**fields, "stages": [StageSpec(**each) for each in fields["stages"]]})
    except OSError as error:
        raise ModelError(
            f"cannot read {path} ({error.strerror}); name the folder of a model, "
            "or make one with `selector-train train`"
        ) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(path, f"{type(error).__name__}: {error}") from error


def damaged(path: Path, why: str) -> ModelError:
    return ModelError(
        f"{path} is damaged or no part of a selector model ({why}); "
        "copy the model again or retrain it"
    )
