"""Rebuilds models/checks: `python -m models.recipes.checks SETS models/checks`."""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from benchmarks import sets
from selector.arrays import Arrays, Floats, Hashes
from selector.bundled import BUNDLED
from selector.checks import classifier, langid
from selector.checks.case import Setting, cases
from selector.checks.classifier import Dictionary
from selector.checks.counts import Tally
from selector.table import Table, read_arrays
from selector.text.batch import spans, tokenize
from selector.text.row import Row, prepare
from selector.text.tokens import Tokenizer, hash_tokens, pair_hash
from selector.text.traits import END, PUNCTUATION

SEED = 0
LINKS = 4  # Translations that are kept for each stem.
LEAST_DICE = 0.12
HELD_OUT = 1000  # The last rows, which the classifier sees through a dictionary made without them.
SHORT = 60  # Characters. Such sentences are rare in news, so they count several times.

Lines = list[list[str]]  # For each sentence: the source, then every translation.
Example = tuple[dict[str, list[float]], int]  # Features by group, and 1 for a false translation.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a folder with the pool sets")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    pool = {
        (each.source_lang, each.target_lang): [
            line.split("\t") for line in each.path.read_text("utf-8").rstrip("\n").split("\n")[1:]
        ]
        for each in sets.load(args.sets, ["pool"])
    }
    rng = random.Random(SEED)
    examples: list[Example] = []
    for lang in sorted({source for source, _ in pool} - {"en"}):
        into, out_of = pool[lang, "en"], pool["en", lang]
        foreign = _presence([[a[0], *b[1:]] for a, b in zip(into, out_of, strict=True)], lang)
        english = _presence([[b[0], *a[1:]] for a, b in zip(into, out_of, strict=True)], "en")
        keys, values = _links(foreign, english, len(into))
        np.savez_compressed(args.output / f"{lang}-en.npz", keys=keys, values=values)
        table = Table.of(*_links(foreign, english, len(into) - HELD_OUT))
        examples += _examples(_rows(into[-HELD_OUT:], rng), lang, "en", Dictionary(table, False))
        examples += _examples(_rows(out_of[-HELD_OUT:], rng), "en", lang, Dictionary(table, True))
    weights = {name: _fit(examples, groups) for name, groups in classifier.MODELS.items()}
    (args.output / "weights.json").write_text(json.dumps(weights) + "\n")
    # Not compressed, since every start reads it.
    np.savez(args.output / langid.INDEX.name, allow_pickle=False, **_language_index())


def _language_index() -> Arrays:
    """The common words of all the frequency tables, so that naming a language reads one file."""
    paths = sorted((BUNDLED / "frequency").glob("*.npz"))
    parts = []
    for lang, path in enumerate(paths):
        keys, values = read_arrays(path, "keys", "values")
        common = values[:, 0] >= langid.INDEXED
        parts.append((keys[common], values[common, 0], np.full(common.sum(), lang, np.uint8)))
    keys, values, langs = map(np.concatenate, zip(*parts, strict=True))
    names = np.array([path.stem for path in paths])
    columns = {"keys": keys, "values": values, "langs": langs}
    order = keys.argsort(kind="stable")
    return {name: each[order] for name, each in columns.items()} | {"names": names}


def _presence(lines: Lines, lang: str) -> tuple[Hashes, sparse.csr_array]:
    """The stems, and as [sentences, stems] how surely each belongs to each sentence."""
    tokenizer = Tokenizer(lang)
    columns: dict[int, int] = defaultdict(lambda: len(columns))
    cells = []
    for row, texts in enumerate(lines):
        tokens = hash_tokens(tokenizer.split(prepare("", texts).candidates))
        is_word = tokens.traits[PUNCTUATION] + tokens.traits[END] == 0
        pairs = zip(tokens.stems[is_word].tolist(), tokens.segment[is_word].tolist(), strict=True)
        versions = Counter(stem for stem, _ in sorted(set(pairs)))
        cells += [(min(n / 3, 1), row, columns[stem]) for stem, n in versions.items()]
    values, rows, places = zip(*cells, strict=True)
    return np.array(list(columns), np.uint32), sparse.csr_array((values, (rows, places)))


def _links(
    first: tuple[Hashes, sparse.csr_array], second: tuple[Hashes, sparse.csr_array], rows: int
) -> tuple[Hashes, Floats]:
    """Pairs of stems that occur together, by Dice's coefficient, as the arrays of a `Table`."""
    left, right = first[1][:rows], second[1][:rows]
    both = (left.T @ right).tocoo()
    dice = 2 * both.data / (left.sum(axis=0)[both.row] + right.sum(axis=0)[both.col] + 2)
    order = np.argsort(-dice, kind="stable")[: (dice >= LEAST_DICE).sum()]
    taken: Counter[tuple[int, int]] = Counter()
    kept = []
    for at in order:
        ends = (0, both.row[at]), (1, both.col[at])
        if all(taken[end] < LINKS for end in ends):
            taken.update(ends)
            kept.append(at)
    hashes = pair_hash(first[0][both.row[kept]], second[0][both.col[kept]])
    keys, places = np.unique(hashes, return_index=True)
    return keys, np.minimum(3 * dice[kept][places], 1).round(1).astype(np.float16)[:, None]


def _rows(lines: Lines, rng: random.Random) -> list[Row]:
    """Each source with a real translation, and with one of another sentence.

    Half of those are of about the right length, as hallucinations tend to be.
    """
    lines = sorted(lines, key=lambda line: len(line[0]))
    rows = []
    for at, line in enumerate(lines):
        for _ in range(4 if len(line[0]) < SHORT else 1):
            reach = rng.choice((80, 400))
            other = rng.choice(lines[max(at - reach, 0) : at] + lines[at + 1 : at + reach])
            # The last four are statistical engines and the reference, which copy few words.
            rows.append(prepare(line[0], [rng.choice(line[-4:]), rng.choice(other[-4:])]))
    return rows


def _examples(rows: list[Row], source: str, target: str, words: Dictionary) -> Iterator[Example]:
    """The features of each candidate, and 1 if it is the false one."""
    setting, count = Setting(source, target), Tally(target)
    tokenizers = Tokenizer(source), Tokenizer(target)
    for span in spans(rows):
        raw = [(row.source, *row.candidates) for row in rows[span]]
        batch = tokenize(rows[span], tokenizers)
        for case in cases(batch, raw, setting, count(batch, raw), np.arange(len(raw))):
            yield classifier.features(case, words), case.engine


def _fit(examples: list[Example], groups: Sequence[str]) -> list[float]:
    usable = [(found, label) for found, label in examples if found.keys() >= set(groups)]
    values = [[value for group in groups for value in found[group]] for found, _ in usable]
    labels = [label for _, label in usable]
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=1000).fit(values, labels)
    print(f"{'+'.join(groups)}: {model.score(values, labels):.1%} right")
    return model.coef_[0].round(3).tolist()


if __name__ == "__main__":
    main()
