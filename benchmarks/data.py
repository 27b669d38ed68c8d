"""Downloads the public benchmark sets: `python -m benchmarks.data [FOLDER]`.

`sets.json` has two parts. `sha256` lists the files under each pinned address with their checksums.
`sets` names the files behind each column; several files in a column are joined end to end.
"""

import argparse
import html
import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from benchmarks.sets import INDEX
from selector.errors import DataError

CATALOGUE = Path(__file__).with_name("sets.json")


@dataclass(frozen=True)
class Recipe:
    """How one set is put together from upstream files."""

    kind: str
    pair: str
    columns: dict[str, list[str]]
    # One FLORES engine wrote `&#39;` for apostrophes, which BLEU would count as wrong words.
    unescape_html: bool = False

    @property
    def engines(self) -> list[str]:
        return [column for column in self.columns if column not in ("source", "reference")]


def build(folder: Path, catalogue: Path = CATALOGUE) -> list[str]:
    """Writes NAME.tsv for each set and the index, and returns the names.

    Nothing is replaced until every set is complete. Verified files stay in `folder/downloads`,
    so a second run fetches only what is missing or damaged.
    """
    contents = json.loads(catalogue.read_bytes())
    recipes = {name: Recipe(**entry) for name, entry in contents["sets"].items()}
    downloads = folder / "downloads"
    downloads.mkdir(parents=True, exist_ok=True)
    lines = {
        name: _read_lines(_download(address + name, sha256, downloads / name))
        for address, files in contents["sha256"].items()
        for name, sha256 in files.items()
    }
    texts = {f"{name}.tsv": _table(name, recipe, lines) for name, recipe in recipes.items()}
    index = {
        name: {"kind": recipe.kind, "pair": recipe.pair, "engines": recipe.engines}
        for name, recipe in recipes.items()
    }
    # The index comes last, so that it never lists a set that is not there yet.
    _publish(folder, texts | {INDEX: json.dumps(index, indent=2) + "\n"})
    return list(recipes)


def _download(url: str, sha256: str, path: Path) -> Path:
    try:
        pooch.retrieve(url, f"sha256:{sha256}", fname=path.name, path=path.parent)
    except OSError as error:  # The errors of requests are OSErrors too.
        raise DataError(
            f"Cannot download {url}: {error}\n"
            f"Check the connection and run again, or put a copy of the file at {path}."
        ) from error
    except ValueError as error:
        raise DataError(
            f"{url} has the wrong checksum: {error}\n"
            f"Run again, or put a copy of the right file at {path}."
        ) from error
    return path


def _read_lines(path: Path) -> list[str]:
    # Not `splitlines`: it would also break a sentence at U+2028 or a form feed.
    return path.read_bytes().decode().removesuffix("\n").split("\n")


def _table(name: str, recipe: Recipe, lines: Mapping[str, list[str]]) -> str:
    rows = ["\t".join(recipe.columns)]
    # Each part is checked alone: two joined columns can have equal lengths and still be shifted.
    for files in zip(*recipe.columns.values(), strict=True):
        if len({len(lines[file]) for file in files}) > 1:
            lengths = ", ".join(f"{file} has {len(lines[file])}" for file in files)
            raise DataError(
                f"{name}: expected the same number of lines in each file, but {lengths}. "
                f"Correct the set in {CATALOGUE.name}."
            )
        columns = [_fields(file, lines[file], recipe.unescape_html) for file in files]
        rows += map("\t".join, zip(*columns, strict=True))
    return "\n".join(rows) + "\n"


def _fields(file: str, lines: list[str], unescape_html: bool) -> list[str]:
    fields = [html.unescape(line) for line in lines] if unescape_html else lines
    for number, field in enumerate(fields, start=1):
        if "\t" in field or "\n" in field:
            raise DataError(
                f"{file}, line {number}: a TSV field cannot hold a tab or a line break. "
                f"Take the file out of {CATALOGUE.name}."
            )
    return fields


def _publish(folder: Path, texts: Mapping[str, str]) -> None:
    with TemporaryDirectory(dir=folder, prefix=".staging-") as staging:
        for name, text in texts.items():
            Path(staging, name).write_bytes(text.encode())
        for name in texts:
            Path(staging, name).replace(folder / name)


def main(argv: Sequence[str] | None = None, catalogue: Path = CATALOGUE) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.data", description="Download the public benchmark sets."
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default="data", help="where to write (default: %(default)s)"
    )
    folder = parser.parse_args(argv).folder
    try:
        names = build(folder, catalogue)
    except DataError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"Cannot write to {folder}: {error}. Name another folder.", file=sys.stderr)
        return 1
    print(f"Wrote to {folder}: {', '.join(names)}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
