"""The bundled general model, set up for a user's engines and languages.

It treats all columns alike, so it is the same model for any engines. It has two variants. One uses
the word frequencies of the target language. The other knows English better, and serves too where
the language is unknown or has no frequencies: it has learned to notice text that is not English.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from selector.bundled import BUNDLED, background_files, frequency_files
from selector.errors import UsageError
from selector.model.manifest import NAME, Manifest, QeSpec, read_manifest

FOLDER = BUNDLED / "general"
ENGLISH, MULTILINGUAL = NAME, "multilingual.json"
QE = BUNDLED / "general-qe" / "weights.json"
DEFAULT_ENGINES = "rbmt", "smt"
PREFERENCE = 2.5  # The engine bias of a preferred engine, in typical margins.


def is_in(folder: Path) -> bool:
    return folder.resolve() == FOLDER.resolve()


def manifest_for(
    engines: Sequence[str], source_lang: str, target_lang: str, prefer: str | None = None
) -> Manifest:
    if prefer is not None and prefer not in engines:
        raise UsageError(f"cannot prefer {prefer!r}: the engines are {', '.join(engines)}")
    stored = read_manifest(FOLDER / variant(target_lang))
    assert stored.ranker
    bias = [PREFERENCE * (engine == prefer) for engine in engines]
    manifest = replace(
        stored,
        engines=list(engines),
        source_lang=source_lang,
        target_lang=target_lang,
        ranking=sorted(engines, key=lambda engine: engine != prefer),
        win_rates=[1 / len(engines)] * len(engines),
        ranker=replace(stored.ranker, engine_bias=bias),
        qe=QeSpec(**json.loads(QE.read_bytes())),
    )
    if len(engines) == 1:  # Nothing to rank.
        return replace(manifest, families=[], network=None, ranker=None, quality=None)
    return manifest


def language_files(target_lang: str) -> dict[str, Path]:
    """The artifacts that the model takes from outside its folder."""
    if variant(target_lang) == MULTILINGUAL:
        return frequency_files(target_lang)
    return frequency_files("en") | background_files("en")


def variant(target_lang: str) -> str:
    is_other = frequency_files(target_lang) and not background_files(target_lang)
    return MULTILINGUAL if is_other else ENGLISH
