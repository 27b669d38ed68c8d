"""The options of `selector-train`. Importing this loads none of the `train` extra."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selector import __version__
from selector.engines import split_names
from selector.errors import UsageError
from selector.languages import normalise


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="selector-train", description="Train a selector on your own translations."
    )
    parser.add_argument("--version", action="version", version=f"selector-train {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str, *groups: Callable[[argparse.ArgumentParser], None]) -> Any:
        own = commands.add_parser(name, help=purpose, description=purpose)
        for group in groups:
            group(own)
        return own.add_argument

    add = command("train", "train or retrain a model", _data, _model, _task, _labels, _features)
    add("--memory", **_FILES, help="earlier translations that have no engine outputs")
    add("--outdated", type=_at_least(0), metavar="N", help="first rows, before an engine changed")
    add("--report", type=Path, metavar="DIR", help="default: the model's folder with -report added")
    add("--force", action="store_true", help="even if worse, unchanged, suspect or another task")
    add("--trial", action="store_true", help="on sample data: the next training need not beat it")
    command("label", "write the best engine for each row", _data, _task, _labels)
    add = command("evaluate", "score a model on rows that it has not seen", _data, _model)
    add("--metric", choices=_METRICS, help="default: the model's")
    add = command("rollback", "go back to the previous model", _model)
    add("--report", type=Path, metavar="DIR", help="as in training; the report goes back too")
    add = command("compare", "print the paper's two tables", _data, _task, _labels, _features)
    add("--folds", type=_at_least(3), default=5, metavar="K", help="default: 5")
    command("syntax", "make a tagger and parser for a language", _syntax)
    add = command("qe", "export a quality-estimation model, for --qe")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--from", dest="name", metavar="NAME_OR_FOLDER", help="default: MetricX-24 Large")
    return parser


_METRICS = ["bleu", "chrf", "ter", "score"]
_FILES: dict[str, Any] = {
    "type": Path, "nargs": "+", "action": "extend", "default": [], "metavar": "FILE",
}  # fmt: skip


def _data(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", **_FILES, required=True, help="files or folders: the whole history")
    add("--log", **_FILES, help="decision logs, to join post-edits to")


def _model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, required=True, metavar="DIR")


def _task(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source-lang", type=_language, metavar="LANG", help="a code such as sv")
    add("--target-lang", type=_language, metavar="LANG")
    add("--engines", type=split_names, metavar="A,B", help="default: those of the log, or rbmt,smt")
    add("--seed", type=_at_least(0), metavar="N", help="default: 0")


def _labels(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("labels").add_argument
    add("--labels", choices=["anneal", "ngram"], help="default: anneal")
    add("--metric", choices=_METRICS, help="default: score if the data has scores, else bleu")
    add("--start", metavar="STATE", help="random (default), ngram, or an engine")
    add("--move-size", type=_at_least(1), metavar="N", help="sentences per move (default: 1)")
    add("--cooling", type=_factor, metavar="F", help="temperature factor per sweep (default: 0.8)")
    add("--sweeps", type=_at_least(1), metavar="N", help="most passes over the rows (default: 40)")
    add("--patience", type=_at_least(1), metavar="N", help="idle sweeps that end it (default: 3)")


def _features(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("features").add_argument
    add("--preset", choices=["fast", "best", "paper"], help="default: fast; paper for compare")
    add("--features", type=split_names, metavar="FAMILY,…", help="exactly these, not the preset's")
    add("--syntax", nargs="+", metavar="DIR", help="annotators that `selector-train syntax` made")
    add("--fluency-model", metavar="NAME", help="for best: a language model's hub name or folder")
    add("--adequacy-model", metavar="NAME", help="for best: a multilingual encoder, likewise")
    add("--qe", metavar="DIR", help="a quality model, to add the signal qe; '' for none")


def _syntax(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--lang", required=True, help="the language's code, such as de")
    add("--conllu", **_FILES, help="Universal Dependencies treebanks to learn from")
    add("--text", **_FILES, help="your own text, a sentence a line, for stanza to annotate")
    add("--data", **_FILES, help="training data, of which stanza annotates the side in --lang")
    add("--source-lang", metavar="LANG", help="the source language of --data")
    add("--target-lang", metavar="LANG", help="the target language of --data")
    add("--engines", metavar="A,B", help="the engines of --data (default: rbmt,smt)")
    add("--test", **_FILES, help="treebanks to score on (default: the last tenth of --conllu)")
    add("--output", type=Path, metavar="DIR", help="default: models/syntax-LANG")
    add("--force", action="store_true", help="replace the annotator in --output")
    add("--stanza-dir", type=Path, metavar="DIR", help="use these stanza models; download none")
    add("--max-words", type=_at_least(1), metavar="N", help="most for stanza (default: 500000)")
    add("--epochs", type=_at_least(1), metavar="N", help="default: more for less text")
    add("--seed", type=_at_least(0), metavar="N", help="default: 0")
    add("--credit", metavar="TEXT", help="the data's makers and licence, for the card")


def _language(text: str) -> str:
    try:
        return normalise(text)
    except UsageError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) < 2**32):
            raise argparse.ArgumentTypeError(f"expected a whole number from {least}, not {text!r}")
        return int(text)

    return number


def _factor(text: str) -> float:
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a number between 0 and 1, not {text!r}")
    return float(text)
