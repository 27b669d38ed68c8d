"""`selector-train rollback`: go back to the previous model, and to its report."""

from pathlib import Path

from selector.errors import ModelError
from training.deploy.publish import locked, roll_back
from training.report.files import Reports


def rollback(folder: Path, report: Path | None) -> str:
    """Returns the identity of the model that is now in use."""
    if not folder.is_dir():
        raise ModelError(f"{folder} is not a folder; name the model's folder with --model")
    with locked(folder), Reports.of(folder, report).following(folder):
        return roll_back(folder).identity
