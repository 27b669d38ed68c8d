"""Rebuilds models/checks: `python -m models.recipes.checks SETS READERS WHEELS`.

The network must learn how far to trust a dictionary on text that it was not made from. So each half
of the data is read through dictionaries of the other half, or of software alone, or through none.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from models.recipes.checks import corpora, locales, network, tables
from models.recipes.checks.corpora import Corpus, Segment
from models.recipes.checks.examples import examples, inputs
from selector.arrays import Arrays
from selector.checks.fitted import judge, merit
from selector.checks.fitted.vocabulary import FOLDER, NO_DICTIONARY, Dictionary, vocabulary
from selector.languages import language
from selector.text.tokens import form_hash

SOFTWARE_ROWS, PROSE_ROWS = 1.1, 7.5  # For each segment, in each direction.
MOST_SEGMENTS = 8000  # Of a corpus, that count towards its number of rows.
VERSIONS = 3  # Translations of a segment that a dictionary learns from.
HELD_OUT = 8  # One row in this many is kept for the thresholds.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a folder with the pool sets")
    parser.add_argument("readers", type=Path, help="a folder with the fit sets of readers' scores")
    parser.add_argument("wheels", type=Path, help="a folder of wheels that have gettext catalogues")
    args = parser.parse_args()
    locales.build()
    # Not compressed, since every start reads them.
    np.savez(FOLDER / "languages.npz", **tables.language_index())
    np.savez(FOLDER / "keywords.npz", **tables.keywords())
    data = corpora.catalogues(args.wheels) + corpora.news(args.sets) + corpora.judged(args.readers)
    (folder := FOLDER / "dictionaries").mkdir(exist_ok=True)
    for lang, arrays in dictionaries(data, lambda *_: True).items():
        np.savez_compressed(folder / f"{lang}.npz", **arrays)
    with threadpool_limits(1):  # Or the sums, and so the model, would depend on the cores.
        judge.NETWORK.write_bytes(fit(data))


def dictionaries(
    data: Sequence[Corpus], is_wanted: Callable[[Corpus, Segment], bool]
) -> dict[str, Arrays]:
    pairs = defaultdict(list)
    for corpus in data:
        source, target = map(language, (corpus.source_lang, corpus.target_lang))
        for each in (each for each in corpus.segments if is_wanted(corpus, each)):
            # A person's, and those of the engines that are listed last, which copy fewest words.
            for text in dict.fromkeys([each.translations[0], *each.translations[1 - VERSIONS :]]):
                pair = (each.source, text) if source == "en" else (text, each.source)
                pairs[target if source == "en" else source].append(pair)
    return {lang: tables.dictionary(lang, pairs[lang]) for lang in sorted(pairs)}


def directions(data: Sequence[Corpus], rng: Random) -> Iterator[tuple[Corpus, float]]:
    """Each corpus with its rows for a segment; also into English, and between other languages."""
    software = [each for each in data if each.is_software]
    for corpus in data:
        rate = SOFTWARE_ROWS if corpus.is_software else PROSE_ROWS
        yield corpus, rate
        if corpus.source_lang != "en":
            continue
        lang, own = corpus.target_lang, corpus.segments
        turned = [
            replace(each, source=each.translations[0], translations=[each.source]) for each in own
        ]
        yield replace(corpus, source_lang=lang, target_lang="en", segments=turned), rate / 4
        if corpus.is_software and (other := rng.choice(software).target_lang) != lang:
            linked = [
                replace(e, source=e.parallel[other][0], parallel=e.parallel | {"en": [e.source]})
                for e in own
                if other in e.parallel
            ]
            yield replace(corpus, source_lang=other, segments=linked), rate / 4


def fit(data: Sequence[Corpus]) -> bytes:
    rng, values, classes, of_people = Random(0), [], list[int](), []

    @cache
    def made_without(fold: int | None) -> dict[str, Dictionary]:
        """Without one half or, for None, without all prose."""
        found = dictionaries(data, lambda c, s: c.is_software if fold is None else s.fold != fold)
        return {lang: Dictionary.of(arrays) for lang, arrays in found.items()}

    for corpus, rate in directions(data, rng):
        tags = corpus.source_lang, corpus.target_lang
        for fold in (0, 1):
            if len(segments := [each for each in corpus.segments if each.fold == fold]) < 100:
                continue
            count = rate * min(len(segments), MOST_SEGMENTS // 2)
            settings = [
                (0.5, tags, made_without(fold)),
                (0.25, tags, made_without(fold if corpus.is_software else None)),
                (0.1, tags, {}),
                (0.15, ("", ""), {}),
            ]
            for share, told, known in settings:
                rows = [*examples(segments, tags[1], round(share * count) + 1, rng)]
                langs = language(told[0]), language(told[1])
                own = known.get(langs[0], NO_DICTIONARY), known.get(langs[1], NO_DICTIONARY)
                found = inputs(
                    [each.texts for each in rows],
                    told,
                    replace(vocabulary(*langs), dictionaries=own),
                )
                kinds = np.array([each.classes for each in rows])
                is_held = np.array([form_hash(each.texts[0]) % HELD_OUT == 0 for each in rows])
                values.append(found.values[~is_held].reshape(-1, found.values.shape[-1]))
                classes += map(judge.CLASSES.index, kinds[~is_held].ravel())
                is_plain = [each.is_human and each.classes[1] == judge.SOUND for each in rows]
                of_people.append(found.values[is_held & is_plain])
    names = judge.input_names(found)
    blank = np.zeros(2 * len(found.names[0]), "f4")  # The general model's recipe fits these.
    np.savez(merit.WEIGHTS, usual=blank[::2], typical=blank + 1, weights=blank)
    print(f"{len(classes):,} outputs, {len(names)} inputs", np.bincount(classes))
    return network.fit(np.concatenate(values), np.array(classes), names, np.concatenate(of_people))


if __name__ == "__main__":
    main()
