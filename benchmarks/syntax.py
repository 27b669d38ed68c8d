"""Accuracy of annotators through the runtime, and their speed against stanza's on one core.

    python -m benchmarks.syntax --annotator models/syntax-sv --test sv_talbanken-ud-dev.conllu

Needs the `syntax` extra, unless `--no-stanza` is given. Nothing is downloaded: stanza's own
trainers take one step at their default sizes, which is enough for timing.
"""

import argparse
import json
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from selector.features import syntax as features
from selector.syntax import Annotator, spelling
from selector.syntax.annotator import FILE
from selector.text.tokens import Tokenizer
from training.syntax.accuracy import accuracy_table
from training.syntax.treebank import read_conllu, read_lines

Sentences = Sequence[Sequence[str]]
Work = Callable[[Sentences], object]

BATCH = 256
PASSES = 5
STANZA_WORDS = 2500  # stanza is timed on the start of the file only.


def train_stanza(
    treebank: Path, folder: Path, lang: str, steps: int, options: Sequence[str] = ()
) -> None:
    """Train a tagger and a parser offline, and lay `folder` out as `stanza.download` would."""
    from stanza.models import parser, tagger

    logging.getLogger("stanza").setLevel(logging.ERROR)
    for processor, trainer in [("pos", tagger), ("depparse", parser)]:
        arguments = [
            *("--train_file", treebank, "--eval_file", treebank, "--lang", lang),
            *("--shorthand", f"{lang}_local", "--max_steps", steps, "--eval_interval", steps),
            *("--save_dir", folder / lang / processor, "--save_name", "local.pt", "--cpu"),
            *("--no_pretrain", *options),
        ]
        with redirect_stdout(StringIO()):
            trainer.main(list(map(str, arguments)))
    package = {"tokenize": "local", "pos": "local", "lemma": "identity", "depparse": "local"}
    needs = [{"model": path.name, "package": "local"} for path in folder.glob(f"{lang}/*_charlm")]
    models = {name: {"local": {"dependencies": needs}} for name in ["pos", "depparse"]}
    resources = {lang: {"packages": {"default": package}, **models}}
    (folder / "resources.json").write_text(json.dumps(resources))


def words_per_second(work: Work, sentences: Sentences, size: int) -> float:
    """By CPU time, in batches of `size`, and with no word remembered from an earlier pass."""
    spelling._clues.cache_clear()
    start = time.process_time()
    for first in range(0, len(sentences), size):
        work(sentences[first : first + size])
    return sum(map(len, sentences)) / (time.process_time() - start)


def with_features(annotator: Annotator, sentences: Sentences) -> object:
    parses = annotator.annotate(sentences)
    return features.pos(parses), features.tree(parses), features.contrast(parses, parses)


def untrained_stanza(lang: str, treebank: Path, charlm: bool) -> Work:
    """Without word vectors or a lemmatiser, which would slow it further."""
    import torch

    from training.syntax.teacher import Teacher

    torch.set_num_threads(1)
    with TemporaryDirectory() as name:
        folder, sample = Path(name), Path(name, "sample.conllu")
        blocks = "\n".join(read_lines(treebank)).split("\n\n")
        sample.write_text("\n\n".join(blocks[:10]) + "\n\n", encoding="utf-8")
        train_stanza(sample, folder, lang, 1, _untrained_charlms(folder / lang) if charlm else [])
        return Teacher(lang, folder).annotate


def _untrained_charlms(folder: Path) -> list[str]:
    """Write two character language models of the default size, and return their options."""
    from stanza.models import charlm
    from stanza.models.common.char_model import CharacterLanguageModel
    from stanza.models.common.vocab import CharVocab

    vocabulary = {"char": CharVocab([list(map(chr, range(10, 256)))])}
    options = ["--charlm", "--charlm_shorthand", "local"]
    for direction in ["forward", "backward"]:
        path = str(folder / f"{direction}_charlm" / "local.pt")
        forward = direction == "forward"
        CharacterLanguageModel(charlm.parse_args([]), vocabulary, is_forward_lm=forward).save(path)
        options += [f"--charlm_{direction}_file", path]
    return options


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--annotator", type=Path, required=True, help="an annotator's folder")
    parser.add_argument("--test", type=Path, required=True, help="a treebank that it never saw")
    parser.add_argument("--no-stanza", action="store_true", help="leave out stanza's speed")
    args = parser.parse_args()

    annotator, gold = Annotator(args.annotator / FILE), read_conllu(args.test)
    print(accuracy_table(annotator, gold), end="\n\n")
    tokenizer = Tokenizer(annotator.lang)
    sentences = [tokenizer.words(sentence.text) for sentence in gold]
    ways: dict[str, tuple[Work, Sentences, int]] = {
        f"annotator, batches of {BATCH}": (annotator.annotate, sentences, BATCH),
        "the same with all features": (partial(with_features, annotator), sentences, BATCH),
        "annotator, one sentence at a time": (annotator.annotate, sentences, 1),
    }
    if not args.no_stanza:
        few = sentences[: max(1, len(sentences) * STANZA_WORDS // sum(map(len, sentences)))]
        for name, charlm in [("default sizes", False), ("with character language models", True)]:
            work = untrained_stanza(annotator.lang, args.test, charlm)
            ways[f"stanza, {name}"] = work, few, BATCH
    # Taking turns spreads the machine's changes of pace over all of them.
    passes = [[words_per_second(*way) for way in ways.values()] for _ in range(PASSES)]
    speeds = [median(column) for column in zip(*passes, strict=True)]
    print(" Words/s  Time per word")
    for name, speed in zip(ways, speeds, strict=True):
        print(f"{speed:8,.0f}  {speeds[0] / speed:12.1f}x  {name}")


if __name__ == "__main__":
    main()
