"""`selector-train rollback`: go back to the previous model, and to its report."""

from argparse import Namespace

from selector.errors import ModelError
from training.deploy.publish import locked, roll_back
from training.report.files import Reports


def run(args: Namespace) -> str:
    if not (folder := args.model).is_dir():
        raise ModelError(f"{folder} is not a folder; name the model's folder with --model")
    with locked(folder), Reports.of(folder, args.report).following(folder):
        return f"{folder} is model {roll_back(folder).identity} again. Run this again to undo."
