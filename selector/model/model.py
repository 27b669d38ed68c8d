"""A loaded model: it ranks the usable candidates of each row."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from selector.errors import ModelError, SelectorError
from selector.model import artifacts, ngrams, ranking
from selector.model.explain import Explanation, explain
from selector.model.manifest import NAME, Manifest, damaged
from selector.model.stage import Stage
from selector.text.batch import spans, tokenize
from selector.text.row import Row
from selector.text.tokens import Tokenizer


class Verdict(NamedTuple):
    engine: int
    confidence: Sequence[float]  # For each engine.
    explanation: Explanation = ()


class Model:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        try:
            assets = artifacts.load(artifacts.locate(folder, manifest.files))
            self._tokenizers = Tokenizer(manifest.source_lang), Tokenizer(manifest.target_lang)
            self._ranking = [manifest.engines.index(engine) for engine in manifest.ranking]
            self._stages = [Stage(i, spec, assets) for i, spec in enumerate(manifest.stages)]
            self._check()
        except SelectorError:
            raise
        except OSError as error:
            raise ModelError(
                f"cannot read {error.filename or folder} ({error.strerror or error}); "
                "check its permissions, or copy the model again"
            ) from error
        except Exception as error:  # A foreign folder can fail in any library's own way.
            raise damaged(folder / NAME, f"{type(error).__name__}: {error}") from error

    def judge(
        self, rows: Sequence[Row], usable: Sequence[Sequence[bool]], explained: bool = False
    ) -> list[Verdict]:
        """A verdict for each row. Each row has at least one usable candidate."""
        if not self._stages:
            best = (next(engine for engine in self._ranking if own[engine]) for own in usable)
            return [Verdict(engine, self.manifest.win_rates) for engine in best]
        return [
            verdict
            for span in spans(rows)
            for verdict in self._cascade(self._stages, rows[span], usable[span], explained)
        ]

    def _cascade(
        self,
        stages: Sequence[Stage],
        rows: Sequence[Row],
        usable: Sequence[Sequence[bool]],
        explained: bool,
    ) -> list[Verdict]:
        stage, *later = stages
        judged = stage.judge(tokenize(rows, self._tokenizers), np.array(usable))
        best = judged.lead.argmax(axis=1).tolist()
        verdicts = list(map(Verdict, best, judged.confidence.tolist()))
        unsure = (
            (judged.lead.max(axis=1) < stage.spec.settles).nonzero()[0].tolist() if later else []
        )
        for at in sorted({*range(len(rows))} - {*unsure}) if explained else ():
            winner, runner_up = np.argsort(-judged.lead[at], kind="stable")[:2]
            why = explain(stage, tokenize([rows[at]], self._tokenizers), winner, runner_up)
            verdicts[at] = verdicts[at]._replace(explanation=why)
        if unsure:
            rest = [rows[at] for at in unsure], [usable[at] for at in unsure]
            for at, verdict in zip(unsure, self._cascade(later, *rest, explained), strict=True):
                verdicts[at] = verdict
        return verdicts

    def _check(self) -> None:
        """Run one row, so that a model that does not fit this code fails now and not in use."""
        engines = self.manifest.engines
        probe = Row("a", tuple(map(str, range(len(engines)))), (None,) * len(engines))
        batch = tokenize([probe], self._tokenizers)
        for stage in self._stages:
            columns, spec = stage.columns(batch), stage.spec
            if spec.features != ranking.feature_names(columns, engines) or (
                spec.evidence_features and spec.evidence_features != ngrams.input_names(columns)
            ):
                raise ValueError("its features are not those that this version computes")
            judged = stage.judge(batch, np.ones((1, len(engines)), bool))
            if not np.isfinite([judged.lead, judged.confidence]).all():
                raise ValueError("it gives scores that are not numbers")
