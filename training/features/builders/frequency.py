"""The bundled files of `selector.features.frequency`."""

from selector.bundled import frequency_files
from selector.features.family import Artifacts
from training.settings import Settings


def find(family: str, settings: Settings) -> Artifacts:
    return frequency_files(settings.target_lang)
