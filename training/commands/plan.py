"""Everything that a model is made from, read and checked."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from selector import __version__
from selector.errors import DataError
from selector.features.grammar import FILES
from selector.model.folder import file_name
from training.corpus.assemble import assemble
from training.corpus.decisions import logged_engines
from training.corpus.example import Corpus
from training.corpus.pruning import without_outdated
from training.corpus.validation import check_alignment, check_size
from training.features.families import Families, find_families
from training.settings import SYNTAX, Settings
from training.targets import metric_for, weigh
from training.targets.metrics import SCORE

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    corpus: Corpus
    settings: Settings  # With their metric.
    families: Families

    @cached_property
    def fingerprint(self) -> str:
        """Of the content, so that it does not matter how the files are named or saved."""
        digest = hashlib.sha256(json.dumps([__version__, asdict(self.settings)]).encode())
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
    corpus, settings = read_corpus(settings, data, memory, logs, settings.outdated)
    check_size(corpus)
    families = find_families(settings, corpus)
    for name in families.missing if settings.features else ():
        logger.info(f"Left out {name}, which is not available for these languages or this data.")
    _note_missing_annotators(settings, families)
    return Plan(corpus, settings, families)


def _note_missing_annotators(settings: Settings, families: Families) -> None:
    """Syntax seldom pays, so only a user who asked for it is told how to get it."""
    is_named = not set(settings.features).isdisjoint(SYNTAX)
    if is_named or (settings.preset == "paper" and not settings.features):
        advice = " `selector-train syntax` makes one." if is_named else ""
        for lang, file in zip((settings.source_lang, settings.target_lang), FILES, strict=True):
            if file not in families.artifacts:
                logger.info(f"No annotator for {lang}, so it has no syntax features.{advice}")


def read_corpus(
    settings: Settings,
    data: Sequence[Path],
    memory: Sequence[Path] = (),
    logs: Sequence[Path] = (),
    outdated: int = 0,
) -> tuple[Corpus, Settings]:
    """The corpus, and `settings` with the metric that it is measured by."""
    corpus = without_outdated(assemble(data, settings.wanted, memory, logs), outdated)
    for note in corpus.notes:
        logger.info(note)
    if not corpus.examples:
        raise DataError(f"{data[0]} has no rows with the engines' outputs")
    check_alignment(corpus)
    settings = replace(settings, metric=metric_for(corpus.examples, settings))
    if settings.metric == SCORE and settings.labels == "ngram":
        raise DataError("--labels ngram cannot learn from scores; leave it out")
    if not weigh(corpus.examples, settings).values.any():
        raise DataError(
            "no row can compare the engines' scores; give an ENGINE_score for two of a row, "
            "or a score for outputs that were logged with --explore, at least 15 of each engine"
            if settings.metric == SCORE
            else f"--metric {settings.metric} needs translations; for scores, name --metric score"
        )
    return corpus, settings
