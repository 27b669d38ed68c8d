"""The pipe's way for PO and XLIFF: whole files come in, and one goes out, or nothing does."""

import gc
from argparse import Namespace
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any

from selector import log
from selector.api import Selector
from selector.bilingual.choosing import choose
from selector.bilingual.stamp import checksum
from selector.errors import SelectorError, UsageError
from selector.pipe.answers import Answer
from selector.tables.streams import unpacked

_FOR_ROWS = "header", "explain", "unknowns", "strip-marks", "keep-going", "output"


def answer(selector: Selector, kind: str, args: Namespace) -> Answer:
    engines, model = selector.engines, selector.manifest
    paths = [Path("/dev/stdin" if each == "-" else each) for each in args.files or ["-"]]
    for flag in _FOR_ROWS:
        if getattr(args, flag.replace("-", "_")) not in (None, False, [], "text"):
            raise UsageError(f"--{flag} is for rows, not for {kind.upper()} files")
    if len(paths) != len(engines) and (kind == "po" or len(paths) > 1):
        raise UsageError(
            f"expected one {kind.upper()} file for each of {', '.join(engines)}, but got "
            f"{len(paths)}; name their engines with --engines"
        )
    with ExitStack() as stack:
        gc.disable()  # Nearly every object lives to the end, so looking for garbage is in vain.
        stack.callback(gc.enable)
        files = [stack.enter_context(unpacked(path)) for path in paths]
        if kind == "po":
            output = _load("po_output").Output(files)
        else:
            languages = model.source_lang, model.target_lang
            output = _load("xliff.output").Output(files, engines, languages)
        # Jobs often reuse a file's name, and the log must tell their documents apart.
        sources = "".join(each.forms[0][0] for each in output.entries)
        document = f"{paths[0].name} {checksum(sources)}"
        verdicts = choose(output.entries, document, selector, args.review_below)
        content = output.write(verdicts)
    decisions = [(each.request, each.choice) for each in verdicts]
    entries = log.entries(model.identity, engines, decisions) if args.log else b""
    texts = [(request.source, *request.candidates) for request, _ in decisions]
    return Answer(content, [], entries, texts, [each.candidate_faults for _, each in decisions])


def _load(module: str) -> Any:
    try:
        return import_module(f"selector.bilingual.{module}")
    except ModuleNotFoundError as error:
        raise SelectorError(
            f"these files need {error.name}; "
            "in the checkout of mt-selector, run: pip install '.[files]'"
        ) from None
