"""The `selector-train` command. Each subcommand imports what it needs, so `--help` is quick."""

import argparse
import gc
import logging
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from selector.cli import BAD_DATA, INTERRUPTED
from selector.errors import SelectorError, UsageError
from training.commands.arguments import make_parser

WORSE = 3
_YOUNG_OBJECTS = 50_000  # Imports and rows make many objects and little garbage.
_INSTALL = "in the checkout of mt-selector, run: pip install '.[train]'"


def main(argv: Sequence[str] | None = None) -> int:
    parser = make_parser()
    args = parser.parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    gc.set_threshold(_YOUNG_OBJECTS)
    status = 0
    try:
        status = _COMMANDS[args.command](args) or 0
        sys.stdout.flush()
    except UsageError as error:
        parser.exit(2, f"selector-train: {error}\n")
    except SelectorError as error:
        print(f"selector-train: {error}", file=sys.stderr)
        return BAD_DATA
    except ModuleNotFoundError as error:
        print(f"selector-train: {error.name} is missing; {_INSTALL}", file=sys.stderr)
        return BAD_DATA
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Else Python complains as it exits.
    except OSError as error:
        print(f"selector-train: {error}; check the path and the free space", file=sys.stderr)
        return BAD_DATA
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _train(args: argparse.Namespace) -> int:
    from training.commands.train import Job, train

    job = Job(args.data, args.model, args.memory, args.log, args.report, args.force)
    outcome = train(job, vars(args))
    if outcome.scores:
        print(f"{outcome.scores.table()}\n\n{outcome.scores.metric.signature}\n")
    print(*outcome.sentences, sep="\n")
    if outcome.published:
        print(_how_to_use(args.model))
    return WORSE if outcome.refused else 0


def _how_to_use(folder: Path) -> str:
    from selector.model.manifest import NAME, read_manifest

    manifest = read_manifest(folder / NAME)
    columns, qe = ["source", *manifest.engines], manifest.settings.get("qe")
    words = ["--model", str(folder), *(["--qe", qe] if qe else []), *(f"{n}.txt" for n in columns)]
    call = f"choose({', '.join(columns)}, model={str(folder)!r})  # from selector import choose"
    if qe:
        call = f"Selector.load({str(folder)!r}, qe={qe!r}).choose({', '.join(columns)})"
    command = Path(sys.executable).with_name("selector")
    if command.is_relative_to(Path.cwd()):
        command = command.relative_to(Path.cwd())
    return f"\nTo use the model:\n  {shlex.join([str(command), *words])}\n  {call}"


def _label(args: argparse.Namespace) -> None:
    from training.commands.label import label_rows
    from training.commands.plan import first_settings

    settings = first_settings(args.log).updated(vars(args), languages=False)
    sys.stdout.writelines(f"{name}\n" for name in label_rows(args.data, args.log, settings))


def _evaluate(args: argparse.Namespace) -> None:
    from training.commands.evaluate import evaluate

    scores = evaluate(args.data, args.model, args.metric, args.log)
    print(f"{scores.table()}\n\n{scores.rows:,} rows; {scores.metric.signature}")


def _rollback(args: argparse.Namespace) -> None:
    from training.commands.rollback import rollback

    identity = rollback(args.model, args.report)
    print(f"{args.model} is model {identity} again. Run this again to undo.")


def _compare(args: argparse.Namespace) -> None:
    from training.commands.compare import compare
    from training.commands.plan import first_settings, make_plan

    settings = first_settings(args.log).updated(vars(args) | {"preset": args.preset or "paper"})
    plan = make_plan(settings, args.data, logs=args.log)
    print(compare(plan, args.folds))


def _syntax(args: argparse.Namespace) -> None:
    from training.syntax.command import run

    print(run(args))


def _qe(args: argparse.Namespace) -> None:
    from training.commands.qe import export_quality_model

    card = export_quality_model(args.name, args.out)
    print(f"{card.model}, in {card.precision}, passed its checks. To use it:")
    print(f"  {shlex.join(['selector', '--qe', str(args.out)])} source.txt a.txt b.txt")


_COMMANDS = {
    "train": _train,
    "label": _label,
    "evaluate": _evaluate,
    "rollback": _rollback,
    "compare": _compare,
    "syntax": _syntax,
    "qe": _qe,
}
