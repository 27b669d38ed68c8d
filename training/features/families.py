"""Which feature families a model can have, and where their artifacts come from."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from selector.arrays import Arrays
from selector.bundled import background_files, frequency_files
from selector.features import FAMILIES, load_resources
from selector.features.family import Artifact, Artifacts
from training.corpus.example import Corpus
from training.features import ready_made
from training.features.tables import language, lexicon, matches, record
from training.features.tokenised import TokenisedCorpus
from training.pretrained import CachedScorer
from training.settings import PRESETS, Settings
from training.targets import judge_for

# A family that has files is in one of these two. This one counts its table from the translations,
_COUNTED: dict[str, Callable[[TokenisedCorpus], Arrays]] = {
    "language": language.build,
    "record": record.build,
    "lexicon": lexicon.build,
    "matches": matches.build,
}
# and this one finds files that do not depend on them, or none if the languages have none.
_FOUND: dict[str, Callable[[Settings], Artifacts]] = {
    "pos": ready_made.annotators,
    "dependencies": ready_made.annotators,
    "frequency": lambda settings: frequency_files(settings.target_lang),
    "background": lambda settings: background_files(settings.target_lang),
    "fluency": partial(ready_made.pretrained, "fluency"),
    "adequacy": partial(ready_made.pretrained, "adequacy"),
}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Families:
    names: list[str]  # In the order of `FAMILIES`.
    artifacts: Artifacts  # Of those that are not learned.

    @property
    def learned(self) -> list[str]:
        return [name for name in self.names if name in _COUNTED]

    def load(self) -> dict[str, Any]:
        """The resources of the families that are not learned. Pretrained scores are cached."""
        resources = load_resources(set(self.names) - set(self.learned), self.artifacts)
        for name in resources.keys() - set(PRESETS["fast"].families):
            files: list[Any] = [self.artifacts[file] for file in FAMILIES[name].files]
            resources[name] = CachedScorer(files, resources[name].names, resources[name].score)
        return resources

    def artifacts_of(self, families: Sequence[str], corpus: TokenisedCorpus) -> Artifacts:
        """All that a model with `families` needs."""
        files = {file for name in families for file in FAMILIES[name].files}
        found = {name: each for name, each in self.artifacts.items() if name in files}
        counted = (name for name in self.learned if name in families)
        return found | {FAMILIES[name].files[0]: corpus.table(_COUNTED[name]) for name in counted}


def find_families(settings: Settings, corpus: Corpus) -> Families:
    """Those that are wanted and can be had. A user who named one is told if it cannot."""
    wanted = {"surface", *(settings.features or PRESETS[settings.preset].families)}
    is_chosen = settings.features or settings.syntax or not settings.tuned
    if not is_chosen and judge_for(corpus.examples, settings).by_overlap:
        # Parsing is slow, and tells little about overlap that the n-gram network does not.
        wanted = {name for name in wanted if not FAMILIES[name].optional}
    if wanted - set(PRESETS["paper"].families):
        # The other families speak through the n-gram network, which alone would reward omissions.
        wanted |= {"consensus", "appraisal"}
    translated = bool(corpus.memory) or any(each.reference for each in corpus.examples)
    names, artifacts = list[str](), dict[str, Artifact]()
    for name in (each for each in FAMILIES if each in wanted):
        artifacts |= (found := _FOUND[name](settings) if name in _FOUND else {})
        if found or not FAMILIES[name].files or (translated and name in _COUNTED):
            names.append(name)
        elif settings.features:
            logger.info(
                f"Left out {name}, which is not available for these languages or this data."
            )
    # Syntax seldom pays, so its absence is worth a word only if it would have been kept.
    if settings.features or not settings.tuned:
        ready_made.note_missing_annotators(wanted, settings, artifacts)
    return Families(names, artifacts)
