"""`selector-train syntax`: makes a tagger and parser. Bad usage is refused before torch loads."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from selector.errors import SelectorError, UsageError
from selector.languages import normalise


def run(args: argparse.Namespace) -> str:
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
