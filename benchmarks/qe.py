"""The exported quality model, against the same model under transformers in 32 bits.

    python -m benchmarks.qe speed data/wmt11-en-de.tsv [--from NAME_OR_FOLDER]
    python -m benchmarks.qe agreement data/wmt11-en-de.tsv --from google/flan-t5-base --rows 200

Without `--from`, `speed` makes a model of MetricX-24 Large's shape, with random weights.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from scipy.stats import spearmanr

from benchmarks import qe_standins
from benchmarks.pretrained import read
from selector.pretrained import quality
from selector.pretrained.quality import Network
from training.commands.qe import export_quality_model
from training.pretrained import metricx
from training.pretrained.quality import CALIBRATING, PAIRS, write_graph

Rows = list[list[str]]  # A source and its candidates.


def speed(name: str | None, rows: Rows, scratch: Path) -> None:
    if not name:
        name = str(scratch / "random")
        if not Path(name).exists():
            qe_standins.of_real_shape(Path(name))
    card = export_quality_model(name, folder := scratch / "export")
    print(f"exported in {card.precision}; the pipe's peak memory: {_memory(folder, rows):,.0f} MB")

    (model, _, piece), network = metricx.load(name), Network(folder)
    inputs = [network.pieces(source, text) for source, *texts in rows for text in texts]
    runs = network.logit, lambda ids: metricx.reference(model, piece, torch.tensor(ids))
    # They take turns, so that both meet the same load on the machine. The first turn warms up.
    ours, theirs = np.mean([[_seconds(run, ids) for run in runs] for ids in inputs][1:], axis=0)
    print(f"{len(inputs)} outputs, of {np.mean([*map(len, inputs)]):.0f} pieces with their source")
    print(f"a CPU second: {1 / ours:.2f}; under torch: {1 / theirs:.2f}; {theirs / ours:.1f} times")


def agreement(name: str, rows: Rows, scratch: Path) -> None:
    """Scores are taken before clipping, so any model of the architecture will do."""
    model, tokenizer, piece = metricx.load(name)
    tokenizer.backend_tokenizer.save(str(scratch / quality.TOKENIZER))
    sample = [metricx.pieces(tokenizer, *pair) for pair in PAIRS[:CALIBRATING]]
    write_graph(metricx.Scorer(model, piece), sample, (), scratch)
    network = Network(scratch)
    pairs = [(source, texts[at % len(texts)]) for at, (source, *texts) in enumerate(rows)]
    ours = [network.logit(network.pieces(*pair)) for pair in pairs]
    theirs = [metricx.reference(model, piece, metricx.pieces(tokenizer, *pair)) for pair in pairs]
    print(f"rank correlation in 8 bits, over {len(pairs)} rows: {spearmanr(ours, theirs)[0]:.4f}")


def _seconds(run: Any, ids: list[int]) -> float:
    start = time.process_time()
    run(ids)
    return time.process_time() - start


def _memory(folder: Path, rows: Rows) -> float:
    """Linux only. A child's `ru_maxrss` would start from this process's."""
    command = [sys.executable, "-m", "selector", "--qe", str(folder), "--input", "jsonl"]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as pipe:
        assert pipe.stdin and pipe.stdout
        for row in rows:
            fields = dict(zip(("source", "rbmt", "smt"), row, strict=False))
            print(json.dumps(fields), file=pipe.stdin, flush=True)
            assert pipe.stdout.readline()
        status = Path(f"/proc/{pipe.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["speed", "agreement"])
    parser.add_argument("data", type=Path, help="TSV with a header")
    parser.add_argument("--from", dest="name", metavar="NAME_OR_FOLDER")
    parser.add_argument("--rows", type=int, default=25)
    parser.add_argument("--scratch", type=Path, help="keep the models here, for the next run")
    args = parser.parse_args()
    rows = [texts for texts, _ in read(args.data, args.rows, "", "")]
    torch.set_num_threads(1)
    with TemporaryDirectory() as temporary, torch.no_grad():
        scratch = args.scratch or Path(temporary)
        os.environ["SELECTOR_CACHE"] = str(scratch / "cache")
        if args.measure == "speed":
            speed(args.name, rows, scratch)
        else:
            agreement(args.name or "google/flan-t5-base", rows, Path(temporary))


if __name__ == "__main__":
    main()
