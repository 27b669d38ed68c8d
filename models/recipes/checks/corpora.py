"""Real translations to fit to: software catalogues, news, and today's engines' outputs."""

import gettext
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import quantiles

from babel.messages.pofile import read_po

from benchmarks import readers, sets
from benchmarks.rows import read
from selector.errors import UsageError
from selector.languages import language, normalise

LEAST_STRINGS = 800  # Of a language.
MOST_PARAPHRASES = 4  # A translation that more sources share says too little.
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+(?=[\"“„«¿¡]?[^\W\da-zа-я])|(?<=[。！？])(?=\w)")


@dataclass
class Segment:
    """A source and its sound translations. A person made the first."""

    source: str
    translations: list[str]
    group: str  # Its catalogue or document. Segments of one are never on both sides of a split.
    # Translations of the same source into other languages, by language.
    parallel: dict[str, list[str]] = field(default_factory=dict)

    @property
    def fold(self) -> int:
        return zlib.crc32(self.group.encode()) % 2


@dataclass
class Corpus:
    source_lang: str
    target_lang: str
    segments: list[Segment]
    is_software: bool = False


def catalogues(wheels: Path) -> list[Corpus]:
    """From English, with the gettext files in a folder of wheels."""
    versions = defaultdict[str, dict[str, list[str]]](lambda: defaultdict(list))
    groups: dict[str, str] = {}
    for wheel in sorted(wheels.glob("*.whl")):
        for name, lang, strings in _read_wheel(wheel):
            for source, text in strings.items():
                groups.setdefault(source, name)
                if text not in versions[source][lang]:
                    versions[source][lang].append(text)

    by_language, sources = defaultdict(list), defaultdict(set)
    for source, by_lang in versions.items():
        copies = sum(own == [source] for own in by_lang.values())
        for lang, own in by_lang.items():
            # A copy is an unfinished translation, unless it is one word or most translators agree.
            is_right = source.isalpha() or (copies > 2 and 2 * copies > len(by_lang))
            if own := [text for text in own if text != source or is_right]:
                by_language[lang].append(Segment(source, own, groups[source], by_lang))
                sources[lang, own[0]].add(source)
    # Sources that two languages translate alike mean the same, so they share their translations.
    votes = defaultdict[str, list[str]](list)
    for alike in sources.values():
        for source in alike if 1 < len(alike) <= MOST_PARAPHRASES else ():
            votes[source] += sorted(alike - {source})
    for lang, segments in by_language.items():
        for each in segments:
            others = sorted(
                {one for one in votes[each.source] if votes[each.source].count(one) > 1}
            )
            texts = (text for one in others for text in versions[one].get(lang, ()) if text != one)
            each.translations = [*dict.fromkeys([*each.translations, *texts])]
    large = {lang: own for lang, own in by_language.items() if len(own) >= LEAST_STRINGS}
    return [Corpus("en", lang, large[lang], True) for lang in sorted(large) if lang != "en"]


def _read_wheel(path: Path) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each catalogue's name, language and strings, without plurals and contexts."""
    with zipfile.ZipFile(path) as wheel:
        names = set(wheel.namelist())
        for name in sorted(names):
            if not (match := re.fullmatch(r"(.*)/([\w-]+)/LC_MESSAGES/(\w+)\.(po|mo)", name)):
                continue
            try:
                tag = normalise(match[2])
            except UsageError:
                continue
            if match[4] == "mo":
                strings = vars(gettext.GNUTranslations(io.BytesIO(wheel.read(name))))["_catalog"]
            elif name[:-2] + "mo" not in names:
                messages = read_po(io.BytesIO(wheel.read(name)))
                strings = {each.id: each.string for each in messages if not each.fuzzy}
            else:
                continue
            # Varieties count as one language, unless their scripts differ.
            lang = {"zh-TW": "zh-Hant", "zh-HK": "zh-Hant"}.get(tag, tag)
            lang = lang if lang in ("zh-Hant", "sr-Latn") else language(tag)
            plain = {k: v for k, v in strings.items() if isinstance(k, str) and k.strip() and v}
            yield match[1] + match[3], lang, {k.rpartition("\4")[2]: v for k, v in plain.items()}


def news(folder: Path) -> list[Corpus]:
    """The `pool` sets, whose rows are the same sentences in every direction."""
    pool = {(each.source_lang, each.target_lang): each for each in sets.load(folder, ["pool"])}
    texts = {
        pair: [[row[name] for name in ("reference", *each.engines)] for row in read(each.path)]
        for pair, each in pool.items()
    }
    corpora = []
    for pair, each in pool.items():
        segments = [
            Segment(
                row["source"],
                texts[pair][at],
                f"news {at // 100}",
                {target: own[at] for (_, target), own in texts.items()},
            )
            for at, row in enumerate(read(each.path))
        ]
        corpora.append(Corpus(*pair, segments))
    return corpora


def judged(folder: Path) -> list[Corpus]:
    """The `fit` sets of readers' scores, less the worst outputs. Also each sentence on its own."""
    corpora, parallel = [], defaultdict[str, dict[str, list[str]]](dict)
    for judged in readers.load(folder, "fit"):
        (source_lang, target_lang), rows = judged.languages, judged.rows
        least = quantiles([each["score"] for row in rows for each in row["outputs"].values()])[0]
        segments = []
        for row in rows:
            outputs = (each["text"] for each in row["outputs"].values() if each["score"] >= least)
            texts = [text for text in (row.get("reference"), *outputs) if text and text.strip()]
            for source, own in _with_sentences(row["source"], texts):
                parallel[source][target_lang] = own
                segments.append(Segment(source, own, str(row["document"]), parallel[source]))
        corpora.append(Corpus(source_lang, target_lang, segments))
    return corpora


def _with_sentences(source: str, texts: list[str]) -> Iterator[tuple[str, list[str]]]:
    if texts:
        yield source, texts
    parts = _SENTENCE_END.split(source)
    split = [own for own in map(_SENTENCE_END.split, texts) if len(own) == len(parts) > 1]
    if 2 * len(split) > len(texts):
        yield from zip(parts, map(list, zip(*split, strict=True)), strict=True)
