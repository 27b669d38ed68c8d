"""The model that is in the folder when a training starts."""

import logging
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from selector.arrays import Floats
from selector.errors import ModelError, UsageError
from selector.model.folder import load_model
from selector.model.manifest import NAME, Manifest, read_manifest
from selector.model.model import Model
from training.deploy.package import LEFT_OUT
from training.deploy.publish import PREVIOUS, in_place, was_refused
from training.deploy.seen import Seen
from training.evaluation.cross_validation import predict
from training.features.training_set import TrainingSet
from training.settings import Settings

_RATE_ROWS = 5000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rival:
    """A deployed model that the new one must be as good as."""

    model: Model
    seen: Seen

    @property
    def rows(self) -> int:
        """How many rows with engine outputs its training was given."""
        count = Counter(self.model.manifest.data)
        used = max(count["references"] + count["post-edits"], count["scored rows"])
        return used + count[LEFT_OUT]


@dataclass(frozen=True)
class Deployed:
    folder: Path
    manifest: Manifest | None = None  # None if there is no model, or only one that does not load.
    rival: Rival | None = None  # None too if it is a trial, or is replaced by another task's.

    @classmethod
    def of(cls, folder: Path, settings: Settings, force: bool) -> Self:
        """Raises if a model with `settings` may not replace it."""
        try:
            manifest = read_manifest(folder / NAME)
            rival = Rival(load_model(folder, manifest), Seen.of(folder, manifest))
        except ModelError as error:
            if force or not (folder / NAME).exists():
                return cls(folder)
            raise ModelError(f"{error}; training replaces it only with --force") from error
        if Settings.of(manifest).trial:
            if not settings.trial:
                logger.info(
                    "The model in place is a trial, so this one need not beat it. Training from "
                    f"{settings.source_lang} to {settings.target_lang}; --source-lang and "
                    "--target-lang name other languages."
                )
        elif settings.is_same_task(manifest) and not settings.trial:
            return cls(folder, manifest, rival)
        elif not force:
            what = "is no trial" if settings.trial else "is for other engines or languages"
            raise UsageError(
                f"the model in {folder} {what}; name another --model, or replace it with --force"
            )
        return cls(folder, manifest)

    def reason_to_stay(self, fingerprint: str) -> str | None:
        """Why training on the data and settings of `fingerprint` would change nothing."""
        if not self.manifest:
            return None
        if self.manifest.fingerprint == fingerprint:
            return "The data and settings are unchanged, so the model is up to date."
        previous = in_place(self.folder, PREVIOUS)
        if previous and previous.withdrawn and previous.fingerprint == fingerprint:
            return "The model for this data was rolled back, and only --force would restore it."
        if was_refused(self.folder, self.manifest, fingerprint):
            return "The model for this data was refused before, and only --force would publish it."
        return None

    def selection_rates(self, data: TrainingSet) -> Floats | None:
        """[engines]: how often it takes each where there is a choice, if `fit` has use for that."""
        if not self.rival or data.unbiased.all():
            return None
        (rows,) = np.nonzero([each.is_open for each in data.examples])
        found = predict(self.rival.model, data.examples, rows[:: -(-len(rows) // _RATE_ROWS)])
        chosen = found.engine[found.confidence < 1] if found.confidence.min() < 1 else found.engine
        return np.bincount(chosen, minlength=data.usable.shape[1]) / len(chosen)
