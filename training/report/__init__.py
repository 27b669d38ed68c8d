"""The report of a training run."""

import json
from pathlib import Path

from training.report.facts import Facts


def write_report(facts: Facts, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.json").write_text(json.dumps(facts, indent=1))
    return folder / "report.json"
