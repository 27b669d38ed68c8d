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
from selector.model.manifest import NAME, read_manifest
from selector.model.model import Model
from training.corpus.example import Corpus
from training.deploy.package import LEFT_OUT
from training.deploy.publish import PREVIOUS, in_place, was_refused
from training.deploy.seen import Seen
from training.evaluation.cross_validation import predict
from training.settings import Settings

_RATE_ROWS = 5000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Deployed:
    folder: Path
    model: Model
    seen: Seen

    @classmethod
    def of(cls, folder: Path, force: bool) -> Self | None:
        """None if there is no model, or with `force` if it does not load."""
        if not (folder / NAME).exists():
            return None
        try:
            manifest = read_manifest(folder / NAME)
            return cls(folder, load_model(folder, manifest), Seen.of(folder, manifest))
        except ModelError as error:
            if force:
                return None
            raise ModelError(f"{error}; training replaces it only with --force") from error

    @property
    def rows(self) -> int:
        """How many rows with engine outputs its training was given."""
        count = Counter(self.model.manifest.data)
        return (
            max(count["references"] + count["post-edits"], count["scored rows"]) + count[LEFT_OUT]
        )

    def must_be_matched(self, settings: Settings, force: bool) -> bool:
        """Whether a model with `settings` has to be as good. Raises if it may not replace this."""
        manifest = self.model.manifest
        if Settings.of(manifest).trial:
            if not settings.trial:
                logger.info(
                    "The model in place is a trial, so this one need not beat it. Training from "
                    f"{settings.source_lang} to {settings.target_lang}; --source-lang and "
                    "--target-lang name other languages."
                )
            return False
        if settings.is_same_task(manifest) and not settings.trial:
            return True
        if force:
            return False
        what = "is no trial" if settings.trial else "is for other engines or languages"
        raise UsageError(
            f"the model in {self.folder} {what}; name another --model, or replace it with --force"
        )

    def reason_to_stay(self, fingerprint: str) -> str | None:
        """Why training on the data and settings of `fingerprint` would change nothing."""
        if self.model.manifest.fingerprint == fingerprint:
            return "The data and settings are unchanged, so the model is up to date."
        previous = in_place(self.folder, PREVIOUS)
        if previous and previous.withdrawn and previous.fingerprint == fingerprint:
            return "The model for this data was rolled back, and only --force would restore it."
        if was_refused(self.folder, self.model.manifest, fingerprint):
            return "The model for this data was refused before, and only --force would publish it."
        return None

    def selection_rates(self, corpus: Corpus) -> Floats:
        """[engines]: how often it takes each, where there is a choice."""
        (rows,) = np.nonzero([each.is_open for each in corpus.examples])
        found = predict(self.model, corpus.examples, rows[:: -(-len(rows) // _RATE_ROWS)])
        chosen = found.engine[found.confidence < 1] if found.confidence.min() < 1 else found.engine
        return np.bincount(chosen, minlength=len(corpus.engines)) / len(chosen)
