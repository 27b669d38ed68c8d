"""Ways to break a sound translation, named after the classes of the network, and to reword one.

Each returns None where it does not apply.
"""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from random import Random
from typing import NamedTuple

from models.recipes.checks.corpora import Segment
from models.recipes.checks.tables import keyword_patterns
from selector.checks import surface
from selector.checks.fitted.vocabulary import SAME
from selector.languages import language

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
_STATUSES = [each for each in HTTPStatus if each >= 400]
_WORD = re.compile(rf"[{surface.UNSPACED}]{{1,2}}\s*|[^\s{surface.UNSPACED}]+\s*")
_SENTENCE = re.compile(r".+?(?:(?<=\w\w)[.!?।]+[\"”»]?\s+|[。！？]+\s*|$)", re.DOTALL)
_CLAUSE = re.compile(r".+?(?:[,;:.!?]\s+|[，、；。！？]|$)", re.DOTALL)
_ENDING = re.compile(r"[.!?。！？।]*\s*$")
_NUMBER = re.compile(r"\d[\d.,]*\d ?%? ?|\d ?%? ?")
_QUOTES = '""', "“”", "„“", "«»", "「」", "''", "()", "[]"


@dataclass
class Scene:
    """A segment to damage, with material from the rest of its corpus."""

    rng: Random
    lang: str
    segment: Segment
    stranger: Callable[[bool], str]  # Another segment's translation, of like length if asked.
    complaints: list[str]  # Real messages of error in this language.
    is_real: bool  # Whether the segment is as its corpus has it.

    def pick(self, kind: str) -> str:
        """A phrase in this language or in English."""
        own = PHRASES[kind].get(language(self.lang)) if self.chance(0.6) else None
        return self.rng.choice(own or PHRASES[kind]["en"])

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability


def words(text: str) -> list[str]:
    """Each with the space after it."""
    return _WORD.findall(text)


def _closed(text: str, like: str) -> str:
    """With the other text's closing punctuation."""
    ending = _ENDING.search(like)
    return text.rstrip(" ,;:，、.!?。！？") + (ending[0] if ending else "")


def _shared(text: str, other: str) -> float:
    own = surface.words(text.lower())
    return sum(word in other.lower() for word in own) / (len(own) or 1)


def reword(text: str, scene: Scene) -> str:
    """Stands in for another engine's wording: some words swapped, moved or ended otherwise."""
    rng, own, share = scene.rng, words(text), scene.rng.uniform(0.1, 0.5)
    denies = keyword_patterns().get(language(scene.lang), {}).get("negation")
    for at, word in enumerate(own):
        plain = word.strip()
        is_kept = (at and plain in scene.segment.source) or (
            denies and denies.search(plain.lower())
        )
        if plain.isalpha() and not is_kept and scene.chance(share):
            others = [
                each.strip() for each in words(scene.stranger(False)) if each.strip().isalpha()
            ]
            other = min(
                others or [plain], key=lambda each: abs(len(each) - len(plain)) + rng.random() * 4
            )
            other = (
                other
                if len(own) > 2 and scene.chance(0.6)
                else plain[:-1] + other[-rng.randint(1, 2) :]
            )
            own[at] = word.replace(plain, other.capitalize() if plain.istitle() else other.lower())
    if len(own) > 4 and scene.chance(0.3):
        own.insert(rng.randrange(1, len(own) - 1), own.pop(rng.randrange(1, len(own) - 1)))
    return "".join(own)


def unrelated(text: str, scene: Scene) -> str | None:
    rng, kind = scene.rng, scene.rng.random()
    if kind < 0.55:
        other = scene.stranger(scene.chance(0.7))
        if len(own := words(text)) > 8 and scene.chance(0.15):  # It starts well and drifts off.
            other = "".join(own[: rng.randint(1, len(own) // 4)]) + other
        other = _closed(other, text) if scene.chance(0.4) else other
    elif kind < 0.65:
        status = rng.choice(_STATUSES)
        form = rng.choice(["{1}", "{1}", "{0} {1}", "Error {0}: {1}", "HTTP {0}", "Error: {1}."])
        other = form.format(status.value, status.phrase)
    elif kind < 0.75:
        other = " ".join(rng.sample(PHRASES["messages"], 1 + scene.chance(0.2)))
        other = other.upper() if scene.chance(0.1) else other
    elif kind < 0.85 and scene.complaints:
        other = rng.choice(scene.complaints)
    else:
        lang = language(scene.lang) if language(scene.lang) in PHRASES["refusals"] else "en"
        lang = lang if scene.chance(0.6) else "en"
        other = rng.choice(PHRASES["refusals"][lang])
        other = f"{rng.choice(PHRASES['regrets'][lang])} {other}" if scene.chance(0.7) else other
        if lang == "en" and scene.chance(0.4):
            other += " " + " ".join(
                rng.sample(PHRASES["offers"]["en"] + PHRASES["remarks"][:5], rng.randint(1, 4))
            )
        other = other[0].upper() + other[1:]
    return other if _shared(other, text) < 0.5 else None


def answer(text: str, scene: Scene) -> str | None:
    """A statement with some of the question's words."""
    if not text.endswith(("?", "？")) or len(own := words(text[:-1].lstrip("¿"))) > 12:
        return None
    own = (
        own[scene.rng.randint(1, len(own) or 1) :]
        + words(scene.stranger(True))[: scene.rng.randint(1, 5)]
    )
    said = " ".join(map(str.strip, own)) if " " in text else "".join(own)
    return _closed(
        said[:1].upper() + said[1:], "。" if text[-1] == "？" else scene.rng.choice("..!")
    )


def other_language(text: str, scene: Scene) -> str | None:
    """English, to which engines fall back, or the nearest of a few other languages."""

    def same(tag: str) -> str:
        return SAME.get(language(tag), language(tag))

    rng, parallel = scene.rng, scene.segment.parallel
    if not (others := [lang for lang in parallel if same(lang) != same(scene.lang)]):
        return None
    others = ["en"] if "en" in others and scene.chance(0.5) else others
    texts = [rng.choice(parallel[lang]) for lang in rng.choices(others, k=rng.choice([1, 3, 20]))]
    grams = surface.trigrams(text)
    texts = [each for each in texts if _shared(each, text) < 0.6 and each != scene.segment.source]
    return max(texts, key=lambda each: len(surface.trigrams(each) & grams), default=None)


def untranslated(text: str, scene: Scene) -> str | None:
    source = scene.segment.source
    if any(_shared(source, each) > 0.6 for each in scene.segment.translations[:3]):
        return None
    return scene.rng.choice([*[source] * 8, source.upper(), source.lower(), _closed(source, "")])


def loop(text: str, scene: Scene) -> str | None:
    rng, own = scene.rng, words(text + " " * (" " in text or text.isascii()))
    start = rng.randrange(len(own))
    stop = min(start + rng.choice([1, 1, 1, 2, 3, 4, 6]), len(own))
    unit, times = (
        "".join(own[start:stop]),
        rng.choice([2, 3, 3, 4, 6, 12, 30]) + (stop == start + 1),
    )
    if not unit.strip():
        return None
    kind = rng.random()
    if kind < 0.2:
        return " ".join([text] * rng.choice([2, 2, 3, 5]))
    if kind < 0.3:
        return text + rng.choice([text[-1], " " + rng.choice(".!0-")]) * rng.randint(10, 40)
    if kind < 0.36:  # Within a word.
        unit = rng.choice([unit.strip()[-1] * 3, unit.strip()[-4:], "-" + unit.strip()])
        return "".join(own[:stop]).rstrip() + unit * (times + 2) + " " + "".join(own[stop:])
    if kind < 0.5 and stop - start > 2:  # With other words between.
        turns = (
            "".join(rng.choices(own, k=rng.randint(1, 2))) + unit for _ in range(min(times, 4))
        )
        return _closed("".join([*own[:stop], *turns]), text)
    rest = "".join(own[stop:]) if scene.chance(0.5) else ""
    return ("".join(own[:stop]) + unit * times + rest).strip()


def omission(text: str, scene: Scene) -> str | None:
    rng, kind = scene.rng, scene.rng.random()
    parts = _SENTENCE.findall(text) if kind < 0.3 else _CLAUSE.findall(text) if kind < 0.55 else []
    if len(parts) > 1:
        start, size = rng.randrange(len(parts)), 1 + scene.chance(0.15)
    else:
        parts = words(text)
        size = max(round(len(parts) * rng.choice([0.2, 0.2, 0.25, 0.3, 0.4, 0.6, 0.8])), 1)
        start = len(parts) - size if scene.chance(0.6) else rng.randint(0, len(parts) - size)
    rest = "".join(parts[:start] + parts[start + size :]).strip()
    gap = surface.size(text) - surface.size(rest)
    if not rest or len(parts) < 2 or gap < max(6, min(0.12 * surface.size(text), 30)):
        return None
    rest = rest[0].upper() + rest[1:] if text[0].isupper() else rest
    return _closed(rest, text) if scene.chance(0.5) else rest


def leftover(text: str, scene: Scene) -> str | None:
    splitters: list[Callable[[str], list[str]]] = [_SENTENCE.findall, _CLAUSE.findall, words]
    source, split = scene.segment.source, scene.rng.choice(splitters)
    theirs, own = split(source + " "), split(text + " ")
    if split is words:
        share = scene.rng.uniform(0.3, 0.7)
        copied, kept = theirs[round(share * len(theirs)) :], own[: round(share * len(own))]
        left, result = "".join(copied), "".join(kept + copied)
    elif len(theirs) == len(own) > 1:
        at = scene.rng.randrange(len(own))
        left, result = theirs[at], "".join([*own[:at], theirs[at], *own[at + 1 :]])
    else:
        return None
    is_long = len(words(left)) >= (2 if split == _SENTENCE.findall else 4)
    return result.strip() if is_long and _shared(left, text) < 0.5 else None


def chatter(text: str, scene: Scene) -> str | None:
    rng, source, colon = scene.rng, scene.segment.source, "：" if "。" in text else ": "
    other = rng.choice(scene.segment.translations)
    other = other if other != text else reword(text, scene)
    remarks = " ".join(rng.sample(PHRASES["remarks"], rng.choice([1, 1, 1, 2, 5])))
    aside, marks = scene.stranger(False), rng.choice(_QUOTES)
    label = rng.choice(
        [scene.pick("preambles"), scene.pick("preambles"), rng.choice(PHRASES["labels"])]
    )
    forms = [
        *[f"{label}{colon}{text}"] * 3,
        f"{rng.choice(PHRASES['openers'])} {rng.choice(['', label + colon])}{text}",
        f"{label} {marks[0]}{text}{marks[1]}",
        f"{text} {remarks}",
        f"{text} ({rng.choice(['Note: ', ''])}{remarks})",
        f"{text} {scene.pick('preambles')}{colon}{aside}",
        f"{text}{rng.choice([' / ', ' | ', ' or ', ' - ', ' Or: '])}{other}"
        if len(text) < 200
        else None,
        f"{text} ({other})" if len(text) < 80 else None,
        f"{source}{rng.choice([' -> ', ' = ', ' ', ': '])}{text}"
        if _shared(source, text) < 0.5
        else None,
        f'{label} "{source}"{colon}1. {text} 2. {other} {remarks}',
        marks[0] + text + marks[1] if text[0].isalnum() and source[0].isalnum() else None,
        # Something that the source does not say.
        *[f"{text} {aside}", f"{aside} {text}"] * (len(aside) > 0.4 * len(text) + 10),
        f"{_closed(text, '')}, {aside}" if len(aside) > 0.6 * len(text) + 10 else None,
    ]
    return rng.choice(forms)


def padding(text: str, scene: Scene) -> str | None:
    """The reverse of a small omission, so that mere length does not pass for completeness."""
    rng, own = scene.rng, words(_closed(text, "") + " " * (" " in text))
    size = max(round(len(own) * rng.uniform(0.15, 0.4)), 3)
    other = own if scene.chance(0.3) else words(scene.stranger(False))
    start = rng.randint(0, max(len(other) - size, 0))
    if len(extra := other[start : start + size]) < size or len(own) < 8:
        return None
    at = rng.choice([len(own), rng.randint(0, len(own))])
    if other is own and scene.chance(0.5):  # A phrase twice in a row.
        at = start
    return _closed("".join([*own[:at], *extra, " " * (" " in text), *own[at:]]), text)


def negation(text: str, scene: Scene) -> str | None:
    patterns = keyword_patterns().get(language(scene.lang), {})
    if "negation" not in patterns or len(words(text)) > 30:
        return None
    is_prefix = language(scene.lang) in ("cs", "pl", "ru", "uk")

    def without(match: re.Match[str]) -> str:
        return re.sub("^(?:nie|ne|не)", "", match[0]) if is_prefix else ""

    pattern = re.compile(patterns["negation"].pattern, re.IGNORECASE)
    changed = " ".join(pattern.sub(without, text).split())
    return changed[:1].upper() + changed[1:] if 0 < len(text) - len(changed) < 12 else None


def number(text: str, scene: Scene) -> str | None:
    found = [each for each in _NUMBER.findall(text) if each.strip(" %") in scene.segment.source]
    return text.replace(scene.rng.choice(found), "", 1) if found else None


def name(text: str, scene: Scene) -> str | None:
    def names(each: str) -> list[str]:
        return [word for word in surface.words(each)[1:] if word.istitle() and len(word) > 3]

    kept = [word for word in names(text) if word[:4] in scene.segment.source]
    others = [word for _ in range(4) for word in names(scene.stranger(False)) if word not in text]
    if not kept or not others or len(words(text)) > 20 or scene.segment.source.istitle():
        return None
    return text.replace(scene.rng.choice(kept), scene.rng.choice(others), 1)


def stutter(text: str, scene: Scene) -> str | None:
    changed = re.sub(
        r"\b(\w{5,}) (and|or|und|oder|y|et|ou|och|и|или) \w{5,}", r"\1 \2 \1", text, count=1
    )
    return changed if len(words(text)) < 30 else None


class Damage(NamedTuple):
    apply: Callable[[str, Scene], str | None]
    name: str  # Its class.
    weight: float  # How often it is tried.
    alike: float = 0.3  # How often the rival has the same wording. At 1, only that shows it.


DAMAGES = [
    Damage(unrelated, "unrelated", 9),
    Damage(answer, "unrelated", 1),
    Damage(other_language, "language", 5),
    Damage(untranslated, "untranslated", 2.5),
    Damage(loop, "loop", 2.5),
    Damage(omission, "omission", 9, 0.4),
    Damage(leftover, "leftover", 2.5),
    Damage(chatter, "chatter", 5),
    Damage(padding, "chatter", 1.6, 0.5),
    Damage(negation, "negation", 2, 1),
    Damage(number, "number", 0.7),
    Damage(name, "name", 2, 1),
    Damage(stutter, "stutter", 1.5, 1),
]
