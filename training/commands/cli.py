"""The `selector-train` command. It imports only the subcommand that runs, so `--help` is quick."""

import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from selector.cli import BAD_DATA, INTERRUPTED
from selector.errors import SelectorError, UsageError
from training.commands import Refusal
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
        text = import_module(f"training.commands.{args.command}").run(args)
        status = WORSE if isinstance(text, Refusal) else 0
        print(text, flush=True)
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
