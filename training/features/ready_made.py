"""The networks that a model takes as they are: annotators, and pretrained models."""

import logging
from collections.abc import Iterable
from pathlib import Path

from selector.bundled import BUNDLED
from selector.errors import UsageError
from selector.features import FAMILIES
from selector.features.family import Artifacts
from selector.features.grammar import FILES
from selector.languages import language
from selector.syntax.annotator import FILE, Annotator
from training.pretrained import Family, default_model, export
from training.settings import Settings

logger = logging.getLogger(__name__)


def annotators(settings: Settings) -> Artifacts:
    """The user's taggers and parsers, or else the bundled ones."""
    sides = language(settings.source_lang), language(settings.target_lang)
    by_lang = {lang: BUNDLED / f"syntax-{lang}" / FILE for lang in sides}
    for folder in settings.syntax:
        if not (path := Path(folder, FILE)).is_file():
            raise UsageError(f"{path} is missing; --syntax takes what `selector-train syntax` made")
        if (lang := language(Annotator(path).lang)) not in sides:
            raise UsageError(f"{folder} is for {lang}, which is neither the source nor the target")
        by_lang[lang] = path
    paths = (by_lang[lang] for lang in sides)
    return {name: path for name, path in zip(FILES, paths, strict=True) if path.is_file()}


def note_missing_annotators(families: Iterable[str], settings: Settings, found: Artifacts) -> None:
    advice = " `selector-train syntax` makes one." if settings.features else ""
    for lang, file in zip((settings.source_lang, settings.target_lang), FILES, strict=True):
        if file not in found and any(file in FAMILIES[name].files for name in families):
            logger.info(f"No annotator for {lang}, so it has no syntax features.{advice}")


def pretrained(family: Family, settings: Settings) -> Artifacts:
    named = getattr(settings, f"{family}_model")
    exported = export(family, named or default_model(family, language(settings.target_lang)))
    return dict(zip(FAMILIES[family].files, exported, strict=True))
