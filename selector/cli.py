"""The `selector` command."""

import argparse
import logging
import os
import select
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from selector import __version__, log
from selector.api import Selector
from selector.errors import DataError, SelectorError, UsageError
from selector.model.summary import describe
from selector.notices import say_once
from selector.pipe.answers import Answer, Answerer
from selector.pipe.formats import Format
from selector.pipe.lines import chunks

BAD_DATA, INTERRUPTED = 1, 130


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    logging.basicConfig(format="selector: %(message)s")
    try:
        return _run(args)
    except UsageError as error:
        parser.error(str(error))
    except SelectorError as error:
        print(f"selector: {error}", file=sys.stderr)
        return BAD_DATA
    except BrokenPipeError:
        return 0  # The reader has all that it wants, as with `head`.
    except OSError as error:
        print(f"selector: cannot write the output: {error.strerror}", file=sys.stderr)
        return BAD_DATA
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(args: argparse.Namespace) -> int:
    selector = Selector.load(
        args.model, strip_marks=args.strip_marks, explore=args.explore, explain=args.explain
    )
    if args.info:
        _write(f"{describe(selector.manifest)}\n".encode())
        return 0
    if args.log:
        log.append(args.log)
    status = 0
    for output, errors, entries in _answers(selector, args):
        _write(output)
        if entries:
            log.append(args.log, entries)
        for error in errors:
            print(f"selector: {error}", file=sys.stderr)
            status = BAD_DATA
        if status and not args.keep_going:
            break
    return status


def _answers(selector: Selector, args: argparse.Namespace) -> Iterator[Answer]:
    lists = dict(args.unknowns)
    row_format = _format(selector.engines, args)
    waiting = chunks([*(args.files or ["-"]), *lists.values()], args.header, args.keep_going)
    say_once(selector.manifest.notice)  # At once, not when the first row comes.
    if args.header and (first := next(waiting, None)):
        try:
            row_format = row_format.headed(first.columns[0][0])
        except DataError as error:
            raise DataError(f"line 1: {error}") from None
    answerer = Answerer(selector, row_format, args.keep_going, bool(args.log))
    if args.jobs == 1:
        return map(answerer, waiting)
    from selector.pipe.jobs import in_parallel  # Slow to import.

    return in_parallel(answerer, waiting, args.jobs)


def _format(engines: tuple[str, ...], args: argparse.Namespace) -> Format:
    aligned, listed = len(args.files) > 1, tuple(engine for engine, _ in args.unknowns)
    if aligned and len(args.files) != len(engines) + 1:
        raise UsageError(
            f"expected one file of rows, or one each for source, {', '.join(engines)}; "
            f"got {len(args.files)}"
        )
    if aligned and (args.header or args.input == "jsonl"):
        raise UsageError("--header and --input jsonl are for one file of rows")
    if args.header and args.input == "jsonl":
        raise UsageError("--header is for TSV; JSON Lines names its fields itself")
    if strangers := set(listed) - set(engines):
        raise UsageError(f"--unknowns {min(strangers)}: the engines are {', '.join(engines)}")
    if len(set(listed)) < len(listed):
        raise UsageError("--unknowns takes one file for each engine")
    if [*(args.files or ["-"]), *(path for _, path in args.unknowns)].count("-") > 1:
        raise UsageError("only one input can be standard input")
    return Format(engines, "aligned" if aligned else args.input, args.output, args.explain, listed)


def _write(data: bytes) -> None:
    """Unbuffered, so that a caller who waits gets its answer and nothing is left to flush."""
    view = memoryview(data)
    while view:
        try:
            view = view[os.write(1, view) :]
        except BlockingIOError:  # Node and ssh can leave a pipe non-blocking.
            select.select([], [1], [])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="selector",
        description="Read rows of a source and its machine translations; write the best of each.",
        epilog="example: paste source.sv rbmt.en smt.en | selector --model models/local > best.en",
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="rows, or one file per column (default: stdin)")
    add("--model", metavar="DIR", help="default: SELECTOR_MODEL, else the bundled general model")
    add("--input", choices=["tsv", "jsonl"], default="tsv")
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
    add("--keep-going", action="store_true", help="write an empty line for a bad row and go on")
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
