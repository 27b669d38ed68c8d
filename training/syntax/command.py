"""The options of `selector-train syntax`. Importing this does not load torch."""

import argparse
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from selector.errors import SelectorError, UsageError
from selector.languages import normalise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def files(flag: str, help: str) -> None:
        parser.add_argument(
            flag, type=Path, nargs="+", action="extend", default=[], metavar="FILE", help=help
        )

    add, positive = parser.add_argument, partial(_at_least, 1)
    add("--lang", required=True, help="the language's code, such as de")
    files("--conllu", "Universal Dependencies treebanks to learn from")
    files("--text", "your own text, a sentence a line, for stanza to annotate")
    files("--data", "training data, of which stanza annotates the side in --lang")
    add("--source-lang", metavar="LANG", help="the source language of --data")
    add("--target-lang", metavar="LANG", help="the target language of --data")
    add("--engines", metavar="A,B", help="the engines of --data (default: rbmt,smt)")
    files("--test", "treebanks to score on (default: the last tenth of --conllu)")
    add("--output", type=Path, metavar="DIR", help="default: models/syntax-LANG")
    add("--force", action="store_true", help="replace the annotator in --output")
    add("--stanza-dir", type=Path, metavar="DIR", help="use these stanza models; download none")
    add("--max-words", type=positive, metavar="N", help="most for stanza (default: 500000)")
    add("--epochs", type=positive, metavar="N", help="default: more for less text")
    add("--seed", type=partial(_at_least, 0), metavar="N", help="default: 0")
    add("--credit", metavar="TEXT", help="the data's makers and licence, for the card")


def run(args: argparse.Namespace) -> str:
    """Fit an annotator, write its folder, and return what to tell the user."""
    if not (args.conllu or args.text or args.data):
        raise UsageError("there is nothing to learn from; give --conllu, --text or --data")
    for tag in filter(None, (args.lang, args.source_lang, args.target_lang)):
        normalise(tag)  # Refuses a wrong one before the work starts.
    folder = args.output or Path("models", f"syntax-{args.lang}")
    for path in [folder / "annotator.onnx", folder / "README.md"]:
        if path.exists() and not args.force:
            raise UsageError(f"{path} exists; name another --output, or replace it with --force")
    if missing := [name for name in ["torch", "stanza", "onnx"] if not find_spec(name)]:
        raise SelectorError(
            f"making an annotator needs {' and '.join(missing)}; "
            "in the checkout of mt-selector, run: pip install '.[syntax]'"
        )

    from training.syntax.build import Recipe, build

    given = {name: getattr(args, name) for name in Recipe.__dataclass_fields__}
    recipe = Recipe(**{name: value for name, value in given.items() if value is not None})
    return (
        f"{build(recipe, folder)}\n\nWrote {folder}. "
        f"To use it: selector-train train --syntax {folder} …"
    )


def _at_least(least: int, text: str) -> int:
    if not text.isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"expected a whole number from {least}, not {text!r}")
    return int(text)
