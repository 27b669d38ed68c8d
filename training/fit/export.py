"""From a fitted model to the files and the manifest that the runtime reads."""

import io
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from selector.model import ranking
from selector.model.artifacts import Arrays, file_name
from selector.model.manifest import Manifest
from selector.text.marks import remove_marks
from training.commands.plan import Plan
from training.corpus.example import Corpus
from training.deploy.seen import SEEN, sources_of
from training.evaluation.scores import SELECTOR, Scores
from training.fit import graphs
from training.fit.confidence import unbeaten
from training.fit.model import Fitted
from training.fit.stage import FittedStage, engine_merits

_CHECKED_ROWS = 500
_OFTEN_MARKED = 0.05  # The share of rows. Below it, marks are more likely stray symbols.


@dataclass(frozen=True)
class Package:
    manifest: Manifest
    contents: Mapping[str, bytes | Path]  # By part.


def package(fitted: Fitted, plan: Plan, scores: Scores | None, notice: str) -> Package:
    problem, corpus = fitted.problem, plan.corpus
    settings, sample, fold = problem.settings, problem.sample, problem.folds[-1]
    stages = fitted.stages if fitted.fixed is None else []
    contents: dict[str, bytes | Path] = {SEEN: _array(sources_of(corpus))}
    if stages:
        contents |= {name: _content(part) for name, part in fitted.parts.items()}
    for number, stage in enumerate(stages):
        contents |= {f"{name}-{number}.onnx": graph for name, graph in _graphs(stage, fitted)}

    open_rows = sample.is_open
    wins = np.average(unbeaten(fold.gains)[open_rows], axis=0, weights=sample.weight[open_rows])
    merits = engine_merits(sample, fold, fitted.fixed)
    edits = sum(each.edited_from is not None for each in corpus.examples)
    manifest = Manifest(
        engines=list(settings.engines),
        source_lang=settings.source_lang,
        target_lang=settings.target_lang,
        stages=[stage.spec for stage in stages],
        ranking=[settings.engines[engine] for engine in np.argsort(-merits, kind="stable")],
        win_rates=wins.tolist(),
        unknowns=_unknowns(corpus) if stages and "unknowns" in stages[-1].spec.families else {},
        settings=asdict(settings),
        fingerprint=plan.fingerprint,
        notice=notice,
        data={
            "references": len(corpus.examples) - edits,
            "post-edits": edits,
            "translations in memory": len(corpus.memory),
        },
        measured=_measured(scores) if scores else None,
        files={part: _name(part, content) for part, content in contents.items()},
    )
    return Package(manifest, contents)


def _graphs(stage: FittedStage, fitted: Fitted) -> Iterable[tuple[str, bytes]]:
    option = stage.ranker.option
    values = option.values[:_CHECKED_ROWS]
    yield "svm", graphs.export_svm(stage.ranker.svm, ranking.differences(values))
    inputs = ranking.confidence_inputs(stage.scores[:_CHECKED_ROWS], values, option.names)
    yield (
        "confidence",
        graphs.export_calibrator(stage.calibrator, inputs.reshape(-1, inputs.shape[2])),
    )
    if stage.network:
        inputs = fitted.problem.features.inputs_of(stage.spec.families)[: 20 * _CHECKED_ROWS]
        yield "evidence", graphs.export_network(stage.network, inputs)


def _measured(scores: Scores) -> dict[str, object]:
    gain, low, high = (round(each, 4) for each in scores[SELECTOR].gain)
    return {
        "metric": scores.metric,
        "signature": scores.signature,
        "rows": scores.rows,
        "best_engine": scores.best_engine,
        "gain": gain,
        "low": low,
        "high": high,
    }


def _unknowns(corpus: Corpus) -> dict[str, str]:
    """Which engines gave evidence of unknown words, and of what kind."""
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


def _content(part: Path | Arrays) -> bytes | Path:
    if isinstance(part, Path):
        return part
    np.savez(buffer := io.BytesIO(), **part)
    return buffer.getvalue()


def _array(values: np.ndarray) -> bytes:
    np.save(buffer := io.BytesIO(), values)
    return buffer.getvalue()


def _name(part: str, content: bytes | Path) -> str:
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
        return file_name(part, file)
