"""Which feature families a model can have, and their artifacts."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from selector.features import FAMILIES, load_resources
from selector.features.family import Artifact, Artifacts
from training.corpus.example import Corpus
from training.features.tokenised import TokenisedCorpus
from training.pretrained import CachedScorer, Exported
from training.settings import PAPER, PRESETS, PRETRAINED, Settings


@dataclass(frozen=True)
class Families:
    names: list[str]  # In the order of `FAMILIES`.
    learned: list[str]  # Those whose tables are counted from the user's translations.
    artifacts: Artifacts  # Of the others.
    missing: list[str]  # Those that were wanted but cannot be had for these languages or data.

    def load(self) -> dict[str, Any]:
        """The resources of the families that are not learned. Pretrained scores are cached."""
        resources = load_resources(set(self.names) - set(self.learned), self.artifacts)
        for name in resources.keys() & set(PRETRAINED):
            files: list[Any] = [self.artifacts[file] for file in FAMILIES[name].files]
            resources[name] = CachedScorer(Exported(*files), resources[name])
        return resources

    def artifacts_of(self, families: Sequence[str], corpus: TokenisedCorpus) -> Artifacts:
        """All that a model with `families` needs."""
        files = {file for name in families for file in FAMILIES[name].files}
        found = {name: each for name, each in self.artifacts.items() if name in files}
        return found | {
            FAMILIES[name].files[0]: _builder(name).build(corpus)
            for name in self.learned
            if name in families
        }


def find_families(settings: Settings, corpus: Corpus) -> Families:
    wanted = {"surface", *(settings.features or PRESETS[settings.preset])}
    if wanted - set(PAPER):
        wanted.add("consensus")  # The other families speak through the n-gram network.
    translated = bool(corpus.memory) or any(each.reference for each in corpus.examples)
    names, learned, missing = list[str](), list[str](), list[str]()
    artifacts: dict[str, Artifact] = {}
    for name in (each for each in FAMILIES if each in wanted):
        available = True
        if FAMILIES[name].builder and hasattr(_builder(name), "build"):
            available = translated
            learned += [name] * translated
        elif FAMILIES[name].builder:
            artifacts |= (found := _builder(name).find(name, settings))
            available = bool(found)
        (names if available else missing).append(name)
    return Families(names, learned, artifacts, missing)


def _builder(family: str) -> Any:
    return import_module(f"{__package__}.builders.{FAMILIES[family].builder}")
