"""Everything that a model is made from, read and checked."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from selector import __version__
from selector.errors import DataError
from selector.languages import language
from selector.model.folder import file_name
from training.corpus.assemble import assemble
from training.corpus.decisions import logged_engines
from training.corpus.estimates import with_estimates
from training.corpus.example import Corpus
from training.corpus.pruning import without_outdated, without_untranslated, without_wild_scores
from training.corpus.validation import check_alignment, check_size
from training.features.families import Families, find_families
from training.settings import Settings
from training.targets import judge_for

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    corpus: Corpus
    settings: Settings
    families: Families

    @cached_property
    def fingerprint(self) -> str:
        """Of the content, so that it does not matter how the files are named or saved."""
        metric = judge_for(self.corpus.examples, self.settings).metric.name
        settings = asdict(self.settings) | {"metric": metric}
        digest = hashlib.sha256(json.dumps([__version__, settings]).encode())
        for each in self.corpus.examples:
            facts = each.reference, each.edited_from, each.propensity, each.document, each.scores
            digest.update(json.dumps([each.row, *facts], sort_keys=True).encode())
        for translation in self.corpus.memory:
            digest.update(json.dumps(translation).encode())
        for name, artifact in self.families.artifacts.items():
            if isinstance(artifact, Path):
                with artifact.open("rb") as file:
                    digest.update(file_name(name, file).encode())
        return digest.hexdigest()


def first_settings(logs: Sequence[Path]) -> Settings:
    """The defaults where no model hands down its own. A log names the engines."""
    return Settings(engines) if (engines := logged_engines(logs)) else Settings()


def make_plan(
    settings: Settings, data: Sequence[Path], memory: Sequence[Path] = (), logs: Sequence[Path] = ()
) -> Plan:
    corpus = without_outdated(assemble(data, settings.wanted, memory, logs), settings.outdated)
    if language(settings.source_lang) != language(settings.target_lang):
        corpus = without_untranslated(corpus)
    check_size(corpus := _checked(corpus, settings, data))
    return Plan(corpus, settings, find_families(settings, corpus))


def read_corpus(settings: Settings, data: Sequence[Path], logs: Sequence[Path]) -> Corpus:
    """Every row, for measuring and labelling."""
    return _checked(assemble(data, settings.wanted, logs=logs), settings, data)


def _checked(corpus: Corpus, settings: Settings, data: Sequence[Path]) -> Corpus:
    corpus = without_wild_scores(corpus)
    for note in corpus.notes:
        logger.info(note)
    if not corpus.examples:
        raise DataError(f"{data[0]} has no usable rows with the engines' outputs")
    check_alignment(corpus)
    judge_for(corpus.examples, settings).check(corpus.examples)
    return with_estimates(corpus, settings) if settings.qe else corpus
