"""The `selector` command."""

import argparse
import gc
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from selector import __version__
from selector.errors import SelectorError, UsageError
from selector.pipe.process import ctrl_c_deferred, guarded_streams

BAD_DATA, INTERRUPTED = 1, 130
_YOUNG_OBJECTS = 20_000  # More than a batch makes, so the collector need not look at each.


def main(argv: Sequence[str] | None = None) -> int:
    try:
        with guarded_streams():
            return _main(argv)
    except KeyboardInterrupt:
        return INTERRUPTED


def _main(argv: Sequence[str] | None) -> int:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    logging.basicConfig(format="selector: %(message)s")
    with ctrl_c_deferred():  # numpy and onnxruntime would turn it into an ImportError.
        # Imports leave many objects and no garbage, so spare the collector them, also at exit.
        gc.disable()
        from selector.pipe.run import run

        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        gc.enable()
    try:
        return 0 if run(args, _report) else BAD_DATA
    except UsageError as error:
        parser.error(str(error))
    except SelectorError as error:
        _report(str(error))
    except OSError as error:
        _report(f"cannot write the output: {error.strerror}")
    return BAD_DATA


def _report(message: str) -> None:
    sys.stderr.write(f"selector: {message}\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="selector",
        description="Read rows of a source and its machine translations; write the best of each.",
        epilog="example: selector --model models/local source.sv rbmt.en smt.en > best.en",
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="rows, or a file per column or engine; else stdin")
    add("--model", metavar="DIR", help="default: SELECTOR_MODEL, else the bundled general model")
    add("--engines", metavar="A,B", help="the columns' engines (default: the model's, or rbmt,smt)")
    add("--source-lang", metavar="LANG", help="a code such as sv; lets the checks know more")
    add("--target-lang", metavar="LANG")
    add("--prefer", metavar="ENGINE", help="general model: keep it unless another is clearly ahead")
    add("--qe", metavar="DIR", help="a quality model, which `selector-train qe` exports")
    add("--glossary", metavar="FILE", help="source terms and their required translations")
    add("--skip-checks", default="", metavar="NAME,…", help="checks that do not suit your text")
    add("--input", choices=["tsv", "jsonl", "po", "xliff"], help="default: by extension, else tsv")
    add("--review-below", type=float, metavar="Q", help="PO, XLIFF: mark lower quality for review")
    add("--placeholder", action="append", default=[], metavar="REGEX", help="a token of your own")
    add("--header", action="store_true", help="the TSV's first line names its columns")
    add("--output", choices=["text", "tsv", "jsonl"], default="text")
    add("--explain", action="store_true", help="add the features that weighed most")
    add(
        "--unknowns",
        type=_engine_and_file,
        action="append",
        default=[],
        metavar="ENGINE=FILE",
        help="Moses' -output-unknowns file",
    )
    add("--strip-marks", action="store_true", help="remove unknown-word marks from the output")
    add("--keep-going", action="store_true", help="leave a line in place of a bad row and go on")
    add("--jobs", type=_cores, default=1, metavar="N", help="use N cores; order is kept")
    add("--log", type=Path, metavar="FILE", help="append each decision to FILE")
    add("--explore", type=float, default=0.0, metavar="RATE", help="show another engine this often")
    add("--info", action="store_true", help="describe the model")
    add("--version", action="version", version=f"selector {__version__}")
    return parser


def _engine_and_file(text: str) -> tuple[str, str]:
    engine, _, path = text.partition("=")
    if not (engine and path):
        raise argparse.ArgumentTypeError(f"expected ENGINE=FILE, not {text!r}")
    return engine, path


def _cores(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 256):
        raise argparse.ArgumentTypeError(f"expected a number from 1 to 256, not {text!r}")
    return int(text)
