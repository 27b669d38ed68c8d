"""Writes the report's two files."""

import json
from dataclasses import is_dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from selector.errors import DataError
from training.evaluation.scores import Estimate
from training.report.facts import Facts
from training.report.page import render

DATA, PAGE = "report.json", "report.html"


def write_report(facts: Facts, folder: Path) -> Path:
    """Returns the page's path. Only the user can read the files, since they quote sentences."""
    texts = {
        DATA: json.dumps(_plain(facts), indent=1, ensure_ascii=False) + "\n",
        PAGE: render(facts),
    }
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        # Both are written first, so that a full disk leaves the last report whole.
        with TemporaryDirectory(dir=folder, prefix=".draft-") as drafts:
            for name, text in texts.items():
                Path(drafts, name).touch(0o600)
                Path(drafts, name).write_bytes(text.encode(errors="backslashreplace"))
            for name in texts:
                Path(drafts, name).replace(folder / name)
    except OSError as error:
        raise DataError(
            f"cannot write the report to {folder} ({error.strerror}); "
            "free some space, or name another folder with --report"
        ) from error
    return folder / PAGE


def _plain(value: object) -> object:
    """`dataclasses.asdict`, except that an estimate keeps the names of its parts."""
    if isinstance(value, Estimate):
        return value._asdict()
    if is_dataclass(value):
        return {name: _plain(each) for name, each in vars(value).items()}
    return [_plain(each) for each in value] if isinstance(value, list) else value
