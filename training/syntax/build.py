"""From treebanks and text to an annotator's folder."""

import logging
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from selector.errors import DataError, ModelError
from selector.languages import language, normalise
from selector.syntax import Annotator
from selector.syntax.annotator import FILE, LONGEST_PIECE
from training.readers import Wanted
from training.syntax import texts
from training.syntax.accuracy import accuracy_table
from training.syntax.examples import Examples
from training.syntax.export import export
from training.syntax.fit import default_epochs, fit
from training.syntax.treebank import Sentence, read_conllu

logger = logging.getLogger(__name__)

FEWEST_SENTENCES = 10
MOST_HELD_OUT = 1000

T = TypeVar("T")


@dataclass(frozen=True)
class Recipe:
    """The options that shape an annotator; `selector-train syntax --help` describes each."""

    lang: str
    conllu: Sequence[Path] = ()
    test: Sequence[Path] = ()
    text: Sequence[Path] = ()
    data: Sequence[Path] = ()
    source_lang: str | None = None
    target_lang: str | None = None
    engines: str = "rbmt,smt"
    stanza_dir: Path | None = None
    max_words: int = 500_000
    epochs: int | None = None
    seed: int = 0
    credit: str | None = None

    def command(self) -> str:
        """The shell command that follows this recipe."""
        lines = ["selector-train syntax --force"]
        for field in fields(self):
            if (value := getattr(self, field.name)) and value != field.default:
                values = value if isinstance(value, list | tuple) else [value]
                lines.append(f"--{field.name.replace('_', '-')} {shlex.join(map(str, values))}")
        return " \\\n    ".join(lines)


def build(recipe: Recipe, folder: Path) -> str:
    """Write the annotator and its card into `folder`, and return its held-out scores."""
    gold, test = _treebanks(recipe)
    groups = _own_text(recipe)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        staging = TemporaryDirectory(dir=folder, prefix=".")
    except OSError as error:
        raise ModelError(f"cannot write to {folder}; name another --output ({error})") from error

    with staging:
        silver, unseen = _taught(recipe, groups)
        examples = Examples(gold + silver, language(recipe.lang))
        epochs = recipe.epochs or default_epochs(_words(gold + silver))
        draft = Path(staging.name, FILE)
        export(fit(examples, epochs, recipe.seed), examples.clues, normalise(recipe.lang), draft)

        annotator = Annotator(draft)
        tested = _names(recipe.test) or "held-out treebank sentences"
        held_out = {f"Accuracy on {tested}": test, "Agreement with stanza on held-out text": unseen}
        scores = "\n\n".join(
            f"{title}:\n\n{accuracy_table(annotator, sentences)}"
            for title, sentences in held_out.items()
            if sentences
        )
        own = f"{_names([*recipe.text, *recipe.data])}, model-labelled by stanza"
        origins = [(gold, _names(recipe.conllu)), (silver, own)]
        data = [f"- {len(s):,} sentences ({_words(s):,} words) from {x}" for s, x in origins if s]
        draft.replace(folder / FILE)
        (folder / "README.md").write_text(_card(recipe, folder, data, epochs, scores), "utf-8")
    return scores


def _treebanks(recipe: Recipe) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to learn from, and those to score on."""
    gold = [sentence for path in recipe.conllu for sentence in read_conllu(path)]
    test = [sentence for path in recipe.test for sentence in read_conllu(path)]
    if gold and not test:
        gold, test = _hold_out(gold, "--conllu")
    tested = {sentence.text for sentence in test}
    kept = [s for s in gold if len(s.words) <= LONGEST_PIECE and s.text not in tested]
    if len(kept) < len(gold):
        logger.warning(
            "Left out %d treebank sentences that are also held out or have more than %d words.",
            len(gold) - len(kept),
            LONGEST_PIECE,
        )
    if gold and not kept:
        raise DataError("no sentence of --conllu is left to learn from; --test needs other ones")
    return kept, test


def _own_text(recipe: Recipe) -> list[texts.Group]:
    rows = texts.from_text(recipe.text)
    if recipe.data:
        wanted = Wanted(tuple(recipe.engines.split(",")), recipe.source_lang, recipe.target_lang)
        rows = chain(rows, texts.from_data(recipe.data, recipe.lang, wanted))
    return texts.tokenised(rows, language(recipe.lang), recipe.max_words, recipe.seed)


def _taught(recipe: Recipe, groups: list[texts.Group]) -> tuple[list[Sentence], list[Sentence]]:
    """stanza's analyses to learn from, and those to measure agreement on."""
    if not (recipe.text or recipe.data):
        return [], []
    seen, unseen = _hold_out(groups, "--text and --data")

    from training.syntax.teacher import Teacher  # stanza takes seconds to import.

    teacher = Teacher(recipe.lang, recipe.stanza_dir)
    return teacher.annotate([*chain(*seen)]), teacher.annotate([*chain(*unseen)])


def _hold_out(items: list[T], origin: str) -> tuple[list[T], list[T]]:
    """Split off the end, since a shuffle would put each document on both sides."""
    if len(items) < FEWEST_SENTENCES:
        raise DataError(
            f"{origin} gave {len(items)} usable sentences; expected at least {FEWEST_SENTENCES}, "
            "and a useful annotator takes a thousand or more"
        )
    held = min(len(items) // 10, MOST_HELD_OUT)
    return items[:-held], items[-held:]


def _card(recipe: Recipe, folder: Path, data: list[str], epochs: int, scores: str) -> str:
    parts = [
        f"# Tagger and parser for `{recipe.lang}`",
        f"`{FILE}` gives Moses tokens their universal part-of-speech tags and dependency trees.",
        "## Data",
        f"Fitted for {epochs} epochs on:",
        "\n".join(data),
        recipe.credit,
        "## Scores",
        scores,
        "Percentages of all words, with punctuation and without relation subtypes.",
        "## Rebuilding",
        f"```sh\n{recipe.command()} \\\n    --output {shlex.quote(str(folder))}\n```",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _words(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(f"`{path.name}`" for path in paths)
