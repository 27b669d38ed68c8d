"""From a fitted model to the manifest and the files of its folder."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from selector.features.family import Artifact
from selector.model.folder import file_name
from selector.model.manifest import Manifest
from selector.text.marks import remove_marks
from training.corpus.example import Corpus, Example
from training.deploy.guard import Proposal
from training.deploy.seen import CHOICES, SOURCES, choices_of, sources_of
from training.evaluation.scores import SELECTOR
from training.features.training_set import TrainingSet
from training.fit.model import Package

LEFT_OUT = "rows left out"
_OFTEN_MARKED = 0.05  # The share of rows. Below it, marks are more likely stray symbols.


class Files(NamedTuple):
    manifest: Manifest
    contents: dict[str, bytes | Path]  # By file name.


def with_provenance(
    new: Proposal,
    data: TrainingSet,
    corpus: Corpus,
    fingerprint: str,
    vouched: Sequence[Example],
) -> Package:
    """Add what a user or a retraining needs to know of how the model was made."""
    examples, manifest = corpus.examples, new.package.manifest
    edits = sum(each.edited_from is not None for each in examples)
    counts_unknowns = manifest.ranker and "unknown_words" in manifest.ranker.features
    manifest = replace(
        manifest,
        unknowns=_unknowns(corpus) if counts_unknowns else {},
        settings=asdict(data.settings),
        fingerprint=fingerprint,
        data={
            "references": sum(each.reference is not None for each in examples) - edits,
            "post-edits": edits,
            "scored rows": sum(bool(each.scores) for each in examples),
            "translations in memory": len(corpus.memory),
            LEFT_OUT: corpus.left_out,
        },
        measured=_measured(new),
    )
    np.save(seen := io.BytesIO(), sources_of(corpus))
    held_out = choices_of(data.examples[new.held_out.rows], new.held_out.engine, vouched)
    return Package(manifest, {**new.package.artifacts, SOURCES: seen.getvalue(), CHOICES: held_out})


def to_files(package: Package) -> Files:
    contents = {name: _content(artifact) for name, artifact in package.artifacts.items()}
    files = {}
    for name, content in contents.items():
        with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
            files[name] = file_name(name, file)
    return Files(replace(package.manifest, files=files), {files[n]: contents[n] for n in files})


def _measured(new: Proposal) -> dict[str, Any] | None:
    if not (scores := new.without_suspects or new.scores):
        return None
    # A fallback was picked on the same rows, so it claims no gain.
    claimed = scores[SELECTOR].gain if new.kind == "trained" else (0.0, 0.0, 0.0)
    gain, low, high = (round(each, 4) for each in claimed)
    metric = {"metric": scores.metric.name, "signature": scores.metric.signature}
    about = {"rows": scores.rows, "best_engine": scores.best_engine}
    return {**metric, **about, "gain": gain, "low": low, "high": high}


def _content(artifact: Artifact) -> bytes | Path:
    if isinstance(artifact, Path | bytes):
        return artifact
    np.savez(buffer := io.BytesIO(), **artifact)
    return buffer.getvalue()


def _unknowns(corpus: Corpus) -> dict[str, str]:
    """Which engines gave lists of unknown words, and which marked them."""
    lists, marks = Counter[int](), Counter[int]()
    for request in (each.request for each in corpus.examples):
        lists.update(at for at, words in enumerate(request.unknowns or ()) if words)
        marked = (remove_marks(text, request.source)[1] for text in request.candidates)
        marks.update(at for at, words in enumerate(marked) if words)
    often = _OFTEN_MARKED * len(corpus.examples)
    return {
        engine: "marks" if marks[at] >= often else "lists"
        for at, engine in enumerate(corpus.engines)
        if lists[at] or marks[at] >= often
    }
