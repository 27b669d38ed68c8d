"""The folder of reports, in which `report.html` and `report.json` are those of the model in use.

Each accepted model's report is first filed under the model's identity, in a hidden folder. Whatever
then happens to the model, copying the right one into view is a step that can be repeated.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Self

from selector.errors import DataError, UsageError
from training.deploy.publish import PREVIOUS, in_place
from training.report.facts import Facts
from training.report.page import render
from training.targets.significance import Estimate

_LIVE, _REFUSED, _FILED = "report", "refused", ".models"
_SUFFIXES = ".json", ".html"


@dataclass(frozen=True)
class Reports:
    folder: Path

    @classmethod
    def of(cls, model: Path, named: Path | None) -> Self:
        """In the folder that the user `named`, or else beside the model's."""
        if named and named.resolve().is_relative_to(model.resolve()):
            raise UsageError("the report quotes sentences, so --report must be outside --model")
        beside = model if model.name not in ("", "..") else model.resolve()
        return cls(named or beside.with_name(f"{beside.name}-report"))

    def write(self, facts: Facts) -> Path:
        """Returns where the page will be. Only the user can read it, since it quotes sentences."""
        filed, name = self.folder / _FILED, facts.model if facts.accepted else _REFUSED
        texts = json.dumps(_plain(facts), indent=1, ensure_ascii=False) + "\n", render(facts)
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            filed.mkdir(0o700, exist_ok=True)
            # Both are written before either is in place, so that a full disk spoils no report.
            for suffix, text in zip(_SUFFIXES, texts, strict=True):
                self._draft(suffix, text.encode(errors="backslashreplace"))
            for suffix in _SUFFIXES:
                (filed / f"draft{suffix}").replace(
                    (filed if facts.accepted else self.folder) / f"{name}{suffix}"
                )
        except OSError as error:
            raise DataError(
                f"cannot write the report to {self.folder} ({error.strerror}); "
                "free some space, or name another folder with --report"
            ) from error
        return self.folder / f"{_LIVE if facts.accepted else _REFUSED}.html"

    @contextmanager
    def following(self, model: Path) -> Iterator[None]:
        """Afterwards, show the report of the model that is then in the folder `model`."""
        before = in_place(model)
        try:
            yield
        finally:
            live, previous = in_place(model), in_place(model, PREVIOUS)
            with suppress(OSError):  # The next run tries again.
                if live:
                    self._show(
                        live.identity, changed=not before or before.identity != live.identity
                    )
                self._sweep({each.identity for each in (live, previous) if each})

    def _show(self, identity: str, changed: bool) -> None:
        for suffix in _SUFFIXES:
            shown = self.folder / (_LIVE + suffix)
            if (filed := self.folder / _FILED / (identity + suffix)).exists():
                self._draft(suffix, filed.read_bytes()).replace(shown)
            elif changed:
                shown.unlink(missing_ok=True)
            if changed:
                (self.folder / (_REFUSED + suffix)).unlink(missing_ok=True)

    def _sweep(self, identities: set[str]) -> None:
        """Remove other models' reports, and the drafts of killed runs."""
        for path in (self.folder / _FILED).glob("*"):
            if path.stem not in identities:
                path.unlink()
        for path in self.folder.glob(".draft-*"):
            shutil.rmtree(path)

    def _draft(self, suffix: str, content: bytes) -> Path:
        (draft := self.folder / _FILED / f"draft{suffix}").touch(0o600)
        draft.write_bytes(content)
        return draft


def _plain(value: object) -> object:
    """`dataclasses.asdict`, except that an estimate keeps the names of its parts."""
    if isinstance(value, Estimate):
        return value._asdict()
    if is_dataclass(value):
        return {name: _plain(each) for name, each in vars(value).items()}
    return [_plain(each) for each in value] if isinstance(value, list) else value
