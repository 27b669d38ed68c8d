"""One run of the pipe, from its options to the last line."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from selector.api import Selector
from selector.bilingual import KINDS
from selector.checks.health import Health
from selector.errors import UsageError
from selector.log import Log
from selector.model.summary import describe
from selector.notices import say_once
from selector.pipe.answers import Answer, Answerer
from selector.pipe.formats import Format
from selector.pipe.lines import chunks
from selector.pipe.process import write

_ROWS_WITH_QE = 4  # At a time. A whole chunk would take minutes, and keep one worker busy alone.


def run(args: Namespace, report: Callable[[str], None]) -> bool:
    """Whether every row was answered and logged. `report` gets each message for the user."""
    selector = Selector.load(
        args.model,
        engines=args.engines,
        source_lang=args.source_lang,
        target_lang=args.target_lang,
        prefer=args.prefer,
        glossary=args.glossary,
        skip_checks=args.skip_checks,
        placeholders=args.placeholder,
        strip_marks=args.strip_marks,
        explore=args.explore,
        explain=args.explain,
        qe=args.qe,
    )
    log = Log(args.log) if args.log and not args.info else None
    good, health = True, Health(selector.engines)
    with suppress(BrokenPipeError):  # The reader has all that it wants, as with `head`.
        if args.info:
            in_order = replace(selector.manifest, engines=list(selector.engines))
            write(f"{describe(in_order)}\n".encode())
            return True
        for output, errors, entries, texts, faults in _answers(selector, args):
            write(output)
            if log and entries:
                log.append(entries)
            for warning in health.see(texts, faults):
                report(warning)
            for error in errors:
                report(error)
                good = False
            if not (good or args.keep_going):
                break
    if summary := health.summary():
        report(summary)
    return good and not (log and log.incomplete)


def _answers(selector: Selector, args: Namespace) -> Iterator[Answer]:
    kinds = (KINDS.get(name.lower().removesuffix(".gz").rpartition(".")[2]) for name in args.files)
    if (kind := args.input or next(filter(None, kinds), "tsv")) in KINDS.values():
        from selector.pipe.whole_files import answer  # Slow to import.

        return iter([answer(selector, kind, args)])
    if args.review_below is not None:
        raise UsageError("--review-below is for PO and XLIFF; rows have the field `quality`")
    row_format = _format(selector.engines, args)
    paths = [*(args.files or ["-"]), *(path for _, path in args.unknowns)]
    waiting = chunks(paths, row_format.is_header if args.header else None, args.keep_going)
    if args.qe:
        waiting = (part for chunk in waiting for part in chunk.parts(_ROWS_WITH_QE))
    say_once(selector.manifest.notice)  # At once, not when the first row comes.
    answerer = Answerer(selector, row_format, args.keep_going, bool(args.log))
    if args.jobs == 1:
        return map(answerer, waiting)
    from selector.pipe.jobs import in_parallel  # Slow to import.

    return in_parallel(answerer, waiting, args.jobs)


def _format(engines: tuple[str, ...], args: Namespace) -> Format:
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
    kind = "aligned" if aligned else args.input or "tsv"
    return Format(engines, kind, args.output, args.explain, listed)
