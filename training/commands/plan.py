"""Everything that a model is made from, read and checked."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from selector import __version__
from selector.model.artifacts import file_name
from training.corpus.assemble import assemble
from training.corpus.checks import check_alignment, check_size
from training.corpus.example import Corpus
from training.features.families import Resources, find_resources
from training.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    corpus: Corpus
    settings: Settings
    resources: Resources

    @cached_property
    def fingerprint(self) -> str:
        """Of the content, so that it does not matter how the files are named or saved."""
        digest = hashlib.sha256(json.dumps([__version__, asdict(self.settings)]).encode())
        for each in self.corpus.examples:
            facts = each.row, each.reference, each.edited_from, each.propensity, each.document
            digest.update(json.dumps(facts).encode())
        for translation in self.corpus.memory:
            digest.update(json.dumps(translation).encode())
        for name, part in self.resources.parts_of(tuple(self.resources.families)).items():
            if isinstance(part, Path):
                with part.open("rb") as file:
                    digest.update(file_name(name, file).encode())
        return digest.hexdigest()


def make_plan(
    settings: Settings, data: Sequence[Path], memory: Sequence[Path] = (), logs: Sequence[Path] = ()
) -> Plan:
    corpus = assemble(data, settings.wanted, memory, logs)
    for note in corpus.notes:
        logger.info(note)
    check_size(corpus)
    check_alignment(corpus)
    return Plan(corpus, settings, find_resources(settings))
