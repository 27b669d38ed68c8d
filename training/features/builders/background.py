"""The bundled files of `selector.features.background`."""

from selector.bundled import background_files
from selector.features.family import Artifacts
from training.settings import Settings


def find(family: str, settings: Settings) -> Artifacts:
    return background_files(settings.target_lang)
