"""The exported models of `selector.features.pretrained`."""

from selector.features import FAMILIES
from selector.features.family import Artifacts
from selector.languages import language
from training.pretrained import Family, default_model, export
from training.settings import Settings


def find(family: Family, settings: Settings) -> Artifacts:
    named = settings.fluency_model if family == "fluency" else settings.adequacy_model
    exported = export(family, named or default_model(family, language(settings.target_lang)))
    return dict(zip(FAMILIES[family].files, (exported.graph, exported.tokenizer), strict=True))
