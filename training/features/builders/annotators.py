"""The taggers and parsers of `selector.features.grammar`: the bundled ones, and the user's."""

from pathlib import Path

from selector.bundled import BUNDLED
from selector.errors import UsageError
from selector.features.family import Artifacts
from selector.features.grammar import FILES
from selector.languages import language
from selector.syntax.annotator import FILE, Annotator
from training.settings import Settings


def find(family: str, settings: Settings) -> Artifacts:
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
