"""The general model as a user's own, for when their rows prove nothing better."""

from dataclasses import replace

from selector.features import FAMILIES
from selector.model import general
from selector.model.folder import locate
from training.fit.model import Package


def general_leaning_to(engine: str, trained: Package) -> Package:
    """It keeps the quality estimate of `trained`, and the families behind that."""
    own = trained.manifest
    stored = general.manifest_for(own.engines, own.source_lang, own.target_lang, prefer=engine)
    families = [name for name in FAMILIES if name in {*own.families, *stored.families}]
    manifest = replace(
        trained.taking(engine).manifest,
        families=families,
        network=stored.network,
        ranker=stored.ranker,
    )
    graphs, files = locate(general.FOLDER, stored.files), general.language_files(own.target_lang)
    return Package(manifest, {**files, **trained.artifacts, **graphs})
