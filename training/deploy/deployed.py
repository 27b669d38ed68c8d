"""The model that is in the folder when a training starts."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from selector import Selector
from selector.arrays import Floats
from selector.errors import ModelError, UsageError
from selector.model.manifest import NAME, Manifest, read_manifest
from training.commands.evaluate import choices_of
from training.corpus.example import Corpus
from training.deploy.publish import PREVIOUS, in_place
from training.settings import Settings

_BALANCE_ROWS = 5000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Incumbent:
    folder: Path
    manifest: Manifest
    selector: Selector

    @classmethod
    def of(cls, folder: Path, force: bool) -> Self | None:
        """None if there is no model, or with `force` if it does not load."""
        if not (folder / NAME).exists():
            return None
        try:
            manifest = read_manifest(folder / NAME)
            quiet = replace(manifest, unknowns={}, notice="")
            return cls(folder, manifest, Selector(folder, quiet))
        except ModelError as error:
            if force:
                return None
            raise ModelError(f"{error}; training replaces it only with --force") from error

    def is_rival(self, settings: Settings, force: bool) -> bool:
        """Whether a model with `settings` must match this one. Raises if it may not replace it."""
        if Settings.of(self.manifest).trial:
            if not settings.trial:
                logger.info(
                    "The model in place is a trial, so this one need not beat it. Training from "
                    f"{settings.source_lang} to {settings.target_lang}; --source-lang and "
                    "--target-lang name other languages."
                )
            return False
        if settings.is_same_task(self.manifest) and not settings.trial:
            return True
        if force:
            return False
        what = "is no trial" if settings.trial else "is for other engines or languages"
        raise UsageError(
            f"the model in {self.folder} {what}; name another --model, or replace it with --force"
        )

    def reason_to_stay(self, fingerprint: str) -> str | None:
        """Why training on the data and settings of `fingerprint` would change nothing."""
        if self.manifest.fingerprint == fingerprint:
            return "The data and settings are unchanged, so the model is up to date."
        previous = in_place(self.folder, PREVIOUS)
        if previous and previous.withdrawn and previous.fingerprint == fingerprint:
            return "The model for this data was rolled back, and only --force would restore it."
        return None

    def shares(self, corpus: Corpus) -> Floats:
        """[engines]: how often it takes each, where the rules leave a choice."""
        examples = [each for each in corpus.examples if each.is_open]
        choices = choices_of(self.selector, examples[:: -(-len(examples) // _BALANCE_ROWS)])
        return np.bincount(choices, minlength=len(corpus.engines)) / len(choices)
