"""What the checks do on real sets: `python -m benchmarks.checks SETS [NAME ...]`."""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("names", nargs="*", default=["even", "many"], help="sets or kinds")
    args = parser.parse_args()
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

    screenings, seconds = _screen(each, list(zip(sources, *outputs, strict=True)))
    chosen = [
        outputs[next(engine for engine in ranking if screening.usable[engine])][row]
        for row, screening in enumerate(screenings)
    ]
    decided = [one for one in screenings if len(set(one.faults)) > 1]
    faults = Counter(own[0] for one in decided for own in one.faults if own)
    human, _ = _screen(each, list(zip(sources, references, references, strict=True)))
    return (
        each.name,
        100 * len(decided) / len(lines),
        corpus_bleu(chosen, [references]).score - max(scores),
        100 * sum(bool(one.faults[0]) for one in human) / len(lines),
        1e6 * seconds / len(lines),
        ", ".join(f"{name} {count}" for name, count in faults.most_common(2)),
    )


def _screen(each: sets.BenchmarkSet, raw: Sequence[Sequence[str]]) -> tuple[list[Screening], float]:
    """The screenings, and the checks' own time once everything is loaded."""
    checker = Checker(each.source_lang, each.target_lang)
    tokenizers = Tokenizer(each.source_lang), Tokenizer(each.target_lang)
    rows = [prepare(row[0], row[1:]) for row in raw]
    batches = [(tokenize(rows[span], tokenizers), raw[span]) for span in spans(rows)]
    screenings = [one for batch in batches for one in checker(*batch)]
    start = time.process_time()
    for batch in batches:
        checker(*batch)
    return screenings, time.process_time() - start


if __name__ == "__main__":
    main()
