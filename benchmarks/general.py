"""`make general`: rebuilds the bundled model, and measures the recipe on sets that it left out."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from benchmarks.commands import report
from benchmarks.sets import BenchmarkSet, load
from selector.bundled import BUNDLED
from training.commands.evaluate import evaluate
from training.commands.train import Job, train
from training.evaluation.scores import SELECTOR

INTO_ENGLISH = ["wmt08-de-en", "wmt08-es-en", "wmt08-fr-en"]
# Each set is chosen by a model that saw neither its source language nor its articles.
LEFT_OUT = {
    "wmt11-de-en": ["wmt08-es-en", "wmt08-fr-en"],
    "wmt11-es-en": ["wmt08-de-en", "wmt08-fr-en"],
    "flores-sv-en": INTO_ENGLISH,
    "wmt11-en-de": INTO_ENGLISH,
    "wmt08-en-es": INTO_ENGLISH,
}
SETTINGS = {
    "source_lang": "mul",  # Many languages, so nothing may rest on the source's words.
    "target_lang": "en",
    "features": ("unknowns", "language", "record", "frequency", "background"),
    "least_brevity": 0.6,  # These engines are wordy, which a user's need not be.
}
NOTICE = (
    "using the bundled general model (RBMT against SMT, into English); one trained on your own "
    "translations does better: see `selector-train train --help`"
)


def fit(sets: Sequence[BenchmarkSet], folder: Path, scratch: Path) -> None:
    job = Job([each.path for each in sets], folder, report=scratch, force=True, notice=NOTICE)
    train(job, dict(SETTINGS))


def measure(left_out: BenchmarkSet, model: Path, scratch: Path) -> list[object]:
    """The set's first engine stands as `rbmt`, its second as `smt`."""
    _, rows = left_out.path.read_bytes().split(b"\n", 1)
    (renamed := scratch / "set.tsv").write_bytes(b"source\trbmt\tsmt\treference\n" + rows)
    scores = evaluate([renamed], model, None, [])
    engines = [line.score.value for line in scores.engines]
    own = scores[SELECTOR].score.value
    return [left_out.name, *engines, own, own - sum(engines) / 2, own - max(engines)]


def rebuild(sets: Path) -> str:
    with TemporaryDirectory() as name:
        scratch, lines = Path(name), []
        for left_out, others in LEFT_OUT.items():
            if not (model := scratch / "+".join(others)).exists():
                fit(load(sets, others), model, scratch / "report")
            lines.append(measure(load(sets, [left_out])[0], model, scratch))
        general = BUNDLED / "general"
        for path in general.glob("*.json"):  # Nothing to roll back to: git has the last one.
            path.unlink()
        fit(load(sets, INTO_ENGLISH), general, scratch / "report")
        (general / ".lock").unlink(missing_ok=True)
    header = ["Set", "rbmt", "smt", "Selector", "Over their mean", "Over the better"]
    return tabulate(lines, header, "github", floatfmt=["", ".2f", ".2f", ".2f", "+.2f", "+.2f"])


if __name__ == "__main__":
    sys.exit(report(map(rebuild, [Path(sys.argv[1])])))
