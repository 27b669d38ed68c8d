"""What the checks do on real sets: `python -m benchmarks.checks SETS [NAME ...]`.

With `--judged`, SETS holds outputs that people have scored, and the table is of their agreement.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

import numpy as np
from sacrebleu import corpus_bleu
from tabulate import tabulate

from benchmarks import sets
from selector.checks import Checker, Screening
from selector.text.batch import spans, tokenize
from selector.text.row import prepare
from selector.text.tokens import Tokenizer

HEADERS = "Set", "Rows decided, %", "BLEU, better engine", "Alarms, %", "µs a row", "Commonest"
JUDGED_HEADERS = "Check", "Judges agree", "Of pairs", "%"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("names", nargs="*", default=["even", "many"], help="sets or kinds")
    parser.add_argument("--judged", action="store_true", help="SETS has NAME.jsonl, with scores")
    args = parser.parse_args()
    if args.judged:
        print(tabulate(_agreement(args.sets), JUDGED_HEADERS, "github"))
        return
    lines = map(_measure, sets.load(args.sets, args.names))
    print(tabulate(lines, HEADERS, "github", floatfmt=("", ".1f", "+.2f", ".2f", ".0f")))


def _measure(each: sets.BenchmarkSet) -> tuple[object, ...]:
    """BLEU is the change from the best engine's, if it gives way only where a check says so."""
    header, *lines = (
        line.split("\t") for line in each.path.read_text("utf-8").rstrip("\n").split("\n")
    )
    columns = dict(zip(header, zip(*lines, strict=True), strict=True))
    sources, references = columns["source"], columns["reference"]
    outputs = [columns[engine] for engine in each.engines]
    scores = [corpus_bleu(output, [references]).score for output in outputs]
    ranking = np.argsort(scores)[::-1]

    languages = each.source_lang, each.target_lang
    screenings, seconds = _screen(languages, list(zip(sources, *outputs, strict=True)))
    chosen = [
        outputs[next(engine for engine in ranking if screening.usable[engine])][row]
        for row, screening in enumerate(screenings)
    ]
    decided = [one for one in screenings if len(set(one.faults)) > 1]
    faults = Counter(own[0] for one in decided for own in one.faults if own)
    human, _ = _screen(languages, list(zip(sources, references, references, strict=True)))
    return (
        each.name,
        100 * len(decided) / len(lines),
        corpus_bleu(chosen, [references]).score - max(scores),
        100 * sum(bool(one.faults[0]) for one in human) / len(lines),
        1e6 * seconds / len(lines),
        ", ".join(f"{name} {count}" for name, count in faults.most_common(2)),
    )


def _agreement(folder: Path) -> list[tuple[str, int, int, int]]:
    """Over the pairs of outputs that a check told apart, and that the judges scored differently.

    Each row has `source`, and for each engine its text and `ENGINE_score`, where higher is better.
    """
    decided, agreed = Counter[str](), Counter[str]()
    for name, entry in json.loads((folder / sets.INDEX).read_bytes()).items():
        rows = [*map(json.loads, (folder / f"{name}.jsonl").read_bytes().splitlines())]
        raw = [[row[field] for field in ("source", *entry["engines"])] for row in rows]
        for row, (faults, usable, _) in zip(
            rows, _screen(entry["pair"].split("-"), raw)[0], strict=True
        ):
            scores = [row[f"{engine}_score"] for engine in entry["engines"]]
            for kept, dropped in permutations(range(len(scores)), 2):
                own = [fault for fault in faults[dropped] if fault not in faults[kept]]
                if own and usable[kept] and not usable[dropped] and scores[kept] != scores[dropped]:
                    decided[own[0]] += 1
                    agreed[own[0]] += scores[kept] > scores[dropped]
    return [
        (name, agreed[name], n, round(100 * agreed[name] / n)) for name, n in decided.most_common()
    ]


def _screen(
    languages: Sequence[str], raw: Sequence[Sequence[str]]
) -> tuple[list[Screening], float]:
    """The screenings, and the checks' own time once everything is loaded."""
    source, target = languages
    checker, tokenizers = Checker(source, target), (Tokenizer(source), Tokenizer(target))
    rows = [prepare(row[0], row[1:]) for row in raw]
    batches = [(tokenize(rows[span], tokenizers), raw[span]) for span in spans(rows)]
    screenings = [one for batch in batches for one in checker(*batch).screenings]
    start = time.process_time()
    for batch in batches:
        checker(*batch)
    return screenings, time.process_time() - start


if __name__ == "__main__":
    main()
