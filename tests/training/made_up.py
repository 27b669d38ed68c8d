"""A made-up language pair that is translated word for word, and engines with known faults."""

import json
import random
from itertools import product
from pathlib import Path

from selector import Selector
from training.corpus.assemble import assemble
from training.readers import Wanted

ENGINES = ("rbmt", "smt")
_SOURCE_WORDS = ["".join(each) for each in product("kstvm", "aoå", "rl", ["ka", "tu"])]
_TARGET_WORDS = ["".join(each) for each in product("bdfgp", "eiu", "nw", ["be", "dy"])]
_WORDS = dict(zip(_SOURCE_WORDS, _TARGET_WORDS, strict=True))


def make_rows(count, seed=0, engines=ENGINES, good=None, fault="copy"):
    """Each row has one engine, named under `good`, that gets far fewer words wrong.

    `good` lists the engines to draw that one from. A wrong word is a `copy` of the source's, which
    any feature can see, or a `swap` for another word, which only a lexicon can.
    """
    rng, rows = random.Random(seed), []
    for _ in range(count):
        words, best = rng.sample(_SOURCE_WORDS, rng.randint(7, 11)), rng.choice(good or engines)
        row = {"source": _sentence(words)}
        for engine in engines:
            wrong = rng.sample(words, 1 if engine == best else 4)
            instead = {w: w if fault == "copy" else rng.choice(_TARGET_WORDS) for w in wrong}
            row[engine] = _sentence(map((_WORDS | instead).get, words))
        rows.append(row | {"reference": _sentence(map(_WORDS.get, words)), "good": best})
    return rows


def post_edit(row, shown):
    """An editor mends every other wrong word, so the result stays close to what was shown."""
    words, right = row[shown][:-1].split(), row["reference"][:-1].split()
    for at in [at for at in range(len(words)) if words[at] != right[at]][::2]:
        words[at] = right[at]
    return _sentence(words)


def as_post_edits(rows, shown, **columns):
    return [
        {key: row[key] for key in ("source", *ENGINES)}
        | {"post_edit": post_edit(row, shown), "edited_from": shown, **columns}
        for row in rows
    ]


def as_scores(rows, engines=ENGINES, low=20.0, high=80.0):
    """Without their references, and with a `high` score for the good engine."""
    return [
        {key: row[key] for key in ("source", *engines)}
        | {f"{engine}_score": high if engine == row["good"] else low for engine in engines}
        for row in rows
    ]


def led_by(engine, count=60, seed=3):
    """Rows in which no feature tells the engines apart, and one is always better."""
    return make_rows(count, seed, good=[engine], fault="swap")


def save(path: Path, rows) -> Path:
    """As JSON Lines or TSV, by the extension."""
    if path.suffix == ".jsonl":
        lines = list(map(json.dumps, rows))
    else:
        names = list(dict.fromkeys(name for row in rows for name in row))
        cells = [names, *([str(row.get(name, "")) for name in names] for row in rows)]
        lines = list(map("\t".join, cells))
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def corpus_of(folder: Path, rows, memory=(), engines=ENGINES):
    remembered = [save(folder / "memory.jsonl", memory)] if memory else []
    return assemble([save(folder / "data.jsonl", rows)], Wanted(engines, "sv", "en"), remembered)


def chosen(model: Path, rows) -> list[str]:
    return [choice.engine for choice in Selector.load(model).choose_many(rows)]


def accuracy(model: Path, rows) -> float:
    pairs = zip(chosen(model, rows), rows, strict=True)
    return sum(engine == row["good"] for engine, row in pairs) / len(rows)


def contents(model: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in model.iterdir() if path.name != ".lock"}


def _sentence(words):
    return " ".join(words) + "."
