"""Speed and memory of the pretrained scorers, against the same models under transformers and torch.

    python -m benchmarks.pretrained data.tsv --source-lang de --target-lang en

The file has a header. Its columns other than `source` and `reference` are the candidates.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from selector.pretrained import Adequacy, Fluency
from selector.text.clean import clean
from selector.text.tokens import Tokenizer
from training.pretrained import Family, default_model, export

# The larger graph is loaded first, because loading one briefly takes twice its size.
FAMILIES: tuple[Family, ...] = ("adequacy", "fluency")

Row = tuple[list[str], list[list[str]]]  # Texts and their words, source first.
Run = Callable[[list[str], list[list[str]]], object]


def read(path: Path, count: int, source_lang: str, target_lang: str) -> list[Row]:
    """`count` rows, spread evenly over the file."""
    lines = path.read_bytes().decode().rstrip("\n").split("\n")
    header, *table = (line.split("\t") for line in lines)
    engines = [i for i, name in enumerate(header) if name not in ("source", "reference")]
    source, target = Tokenizer(source_lang), Tokenizer(target_lang)
    rows = []
    for fields in table[:: max(1, len(table) // count)][:count]:
        texts = [clean(fields[i]) for i in (header.index("source"), *engines)]
        rows.append((texts, [source.words(texts[0]), *map(target.words, texts[1:])]))
    return rows


def ours(family: Family, name: str) -> Run:
    files = export(family, name)
    return (Fluency if family == "fluency" else Adequacy)(files.graph, files.tokenizer).score


def under_torch(family: Family, name: str) -> Run:
    """The model's own forward pass over a row's texts as one padded batch, in 32 bits."""
    import torch

    from training.pretrained.original import load

    torch.set_num_threads(1)
    original = load(family, name)
    settings = original.settings

    @torch.inference_mode()
    def run(texts: list[str], _: list[list[str]]) -> object:
        sequences = [
            torch.tensor([*settings.opening, *original.pieces(text), *settings.closing])
            for text in (texts if family == "adequacy" else texts[1:])
        ]
        ids = torch.nn.utils.rnn.pad_sequence(sequences, batch_first=True, padding_value=-1)
        real, ids = ids >= 0, ids.clamp(min=0)
        if settings.kind == "encoder":
            states = original.model(input_ids=ids, attention_mask=real).last_hidden_state
            return states[1:] @ states[0].T
        logits = original.model(input_ids=ids, attention_mask=real).logits
        return logits.log_softmax(2).gather(2, ids[:, :, None])  # Masking would cost no more.

    return run


def measure(
    build: Callable[[Family, str], Run], names: Sequence[str], rows: Sequence[Row]
) -> tuple[list[float], float]:
    """CPU seconds a row for each family, and this process's peak memory in MB."""
    seconds = []
    for run in [build(family, name) for family, name in zip(FAMILIES, names, strict=True)]:
        run(*rows[0])
        start = time.process_time()
        for row in rows:
            run(*row)
        seconds.append((time.process_time() - start) / len(rows))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--source-lang", default="de")
    parser.add_argument("--target-lang", default="en")
    parser.add_argument("--rows", type=int, default=100)
    for family in FAMILIES:
        parser.add_argument(f"--{family}", metavar="MODEL")
    args = parser.parse_args()
    names = [getattr(args, each) or default_model(each, args.target_lang) for each in FAMILIES]
    rows = read(args.data, args.rows, args.source_lang, args.target_lang)

    # A new process for each task keeps the peaks of memory apart.
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        list(pool.map(export, FAMILIES, names))
        fast, fast_memory = pool.submit(measure, ours, names, rows).result()
        slow, slow_memory = pool.submit(measure, under_torch, names, rows).result()

    print(f"{'rows a CPU second':40}{'selector':>10}{'torch':>10}{'ratio':>8}")
    rates = 1 / np.array([[*fast, sum(fast)], [*slow, sum(slow)]]).T
    for name, (our_rate, their_rate) in zip([*names, "both"], rates, strict=True):
        print(f"{name:40}{our_rate:10.1f}{their_rate:10.1f}{our_rate / their_rate:8.1f}")
    print(f"{'peak memory, MB':40}{fast_memory:10.0f}{slow_memory:10.0f}")


if __name__ == "__main__":
    main()
