"""Rows of a source and two outputs, each of them sound or damaged, as the network's inputs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from models.recipes.checks.corpora import Segment
from models.recipes.checks.damage import DAMAGES, PHRASES, Damage, Scene, reword, words
from models.recipes.checks.tables import keyword_patterns
from selector.arrays import Floats
from selector.checks.evidence import evidence
from selector.checks.fitted import judge
from selector.checks.fitted.vocabulary import Vocabulary
from selector.checks.locales import locale
from selector.checks.rules.scanner import scan
from selector.checks.surface import UNSPACED
from selector.text.batch import spans, tokenize
from selector.text.row import prepare
from selector.text.tokens import Tokenizer

SOUND_ROWS, BOTH_DAMAGED, DEBRIS = 0.4, 0.12, 0.015
TRIES = 12  # Segments in which a damage is tried.
NEIGHBOURS = 150  # Segments on each side, in order of length, that count as about as long.
_WEIGHTS = [*accumulate(each.weight for each in DAMAGES)]


class Example(NamedTuple):
    texts: tuple[str, str, str]  # The source and two outputs.
    classes: tuple[str, str]
    is_human: bool  # Whether the first output is a person's, as it was written.


def examples(segments: Sequence[Segment], lang: str, count: int, rng: Random) -> Iterator[Example]:
    ordered = sorted(segments, key=lambda each: len(each.source))
    trouble = [keyword_patterns()["en"][kind] for kind in ("error", "sorry", "retry", "limit")]
    complaints = [
        each.translations[0]
        for each in segments
        if len(each.source) < 100 and any(p.search(each.source.lower()) for p in trouble)
    ]
    # Short labels abound in catalogues, and short sentences are rare in news.
    weights = [*accumulate(1 + (15 < len(each.source) < 70) for each in ordered)]

    def scene() -> Scene:
        (at,) = rng.choices(range(len(ordered)), cum_weights=weights)

        def stranger(is_alike: bool) -> str:
            near = range(max(at - NEIGHBOURS, 0), min(at + NEIGHBOURS, len(ordered)))
            return rng.choice(
                ordered[rng.choice(near if is_alike else range(len(ordered)))].translations
            )

        segment = _vary(ordered[at], ordered, rng)
        return Scene(rng, lang, segment, stranger, complaints, segment is ordered[at])

    for _ in range(count):
        (damage,) = rng.choices(DAMAGES, cum_weights=_WEIGHTS)
        tried = (_damaged(scene(), damage) for _ in range(TRIES * (rng.random() > SOUND_ROWS)))
        yield next(filter(None, tried), None) or _sound(scene())


def _sound(scene: Scene) -> Example:
    first, second = _two(scene)
    second = first if scene.chance(1 / 4) else second
    if scene.chance(DEBRIS):  # The rules name it.
        garbled = second.encode().decode(scene.rng.choice(["cp1252", "mac_roman"]), "ignore")
        second = scene.rng.choice([garbled, second + scene.rng.choice(["</s>", "<|im_end|>"])])
    is_human = scene.is_real and first == scene.segment.translations[0]
    return Example((scene.segment.source, first, second), (judge.SOUND, judge.SOUND), is_human)


def _damaged(scene: Scene, damage: Damage) -> Example | None:
    def broken(text: str, damage: Damage) -> str | None:
        changed = damage.apply(text.strip(), scene) if text.strip() else None
        return None if changed == text.strip() else changed

    (first, second), kind = _two(scene, is_alike=scene.chance(damage.alike)), judge.SOUND
    if not (text := broken(second, damage)):
        return None
    if scene.chance(BOTH_DAMAGED) and damage.alike < 1:
        (other,) = scene.rng.choices(DAMAGES, cum_weights=_WEIGHTS)
        rival = other.alike < 1 and scene.chance(1 / 2) and broken(first, other)
        first, kind = (rival, other.name) if rival else (text, damage.name)
    return Example((scene.segment.source, first, text), (kind, damage.name), False)


def _two(scene: Scene, is_alike: bool = False) -> tuple[str, str]:
    """Two sound translations."""
    own = scene.segment.translations
    first = own[0] if scene.chance(0.3) else scene.rng.choice(own)
    if is_alike:
        return first, first
    others = [each for each in own if each != first]
    return first, scene.rng.choice(others) if others else reword(first, scene)


def _vary(segment: Segment, others: Sequence[Segment], rng: Random) -> Segment:
    """Mostly the segment itself, but also kinds of sound text that the corpora lack."""
    source, own, kind = segment.source, segment.translations, rng.randrange(100)

    def both(change: Callable[[str], str]) -> Segment:
        texts = [*map(change, (source, *own))]
        return Segment(texts[0], texts[1:], segment.group)

    if kind < 6:  # A paragraph.
        parts = [segment, *rng.choices(others, k=rng.choice([1, 1, 1, 2, 4, 12]))]
        texts = (" ".join(rng.choice(each.translations) for each in parts) for _ in range(2))
        return Segment(" ".join(each.source for each in parts), [*texts], segment.group)
    if kind < 8:  # It is in the target language already, or in none.
        names = re.findall(r"(?<=\w )(?:[A-Z]\w+ ?){1,4}", source)
        kept = [each.strip() for each in names if all(each.strip() in text for text in own)]
        text = rng.choice([own[0], rng.choice(PHRASES["commands"]), *kept * 4])
        return Segment(text, [text], segment.group)
    if kind < 9:
        return replace(segment, source=source.upper(), translations=[*map(str.upper, own)])
    if kind < 11:  # Tokenised.
        split = [re.sub(r"(?<=\w)([.,?!])", r" \1", text).lower() for text in own]
        return replace(segment, translations=[*split, *own[:1]])
    if 11 <= kind < 15 and len(words(source)) < 5:
        sign, end = rng.choice("_&"), rng.choice(["", "", ":", ": ", "…"])
        return both(lambda text: _with_accelerator(text, sign, rng) + end)
    if kind == 15 and len(source) < 40:  # The source repeats itself.
        return both(rng.choice([", ", " "]).join(["{0}"] * rng.randint(2, 4)).format)
    if kind in (16, 17):  # Placeholders in quotes, as programs' messages have them.
        marks, count = rng.choice(["'%s'", '"%s"', "“%s”", "%s", "(%d)"]), rng.randint(1, 4)
        return both(lambda text: _scattered(text, [marks + " "] * count, rng))
    if kind == 18 and len(source) < 40:  # Languages have from one to four plural forms.
        plural = "{{{{n, plural, {}other {{{{# {{0}}}}}}}}}}".format
        forms = [plural("few {{# {0}}} " * rng.randint(0, 3)).format(text) for text in own]
        return Segment(plural("one {{# {0}}} ").format(source), forms, segment.group)
    if kind == 19 and len(source) > 60:  # People mark speech that the source left unmarked.
        return replace(segment, translations=[f'"{text}"' for text in own])
    if kind == 20 and len(source) > 30:  # A title, a quotation or a command stays as it is.
        quoted = "".join(words(rng.choice(others).source)[: rng.randint(2, 8)]).strip(" .")
        piece = rng.choice([f'"{quoted}" ', f"“{quoted}” ", rng.choice(PHRASES["commands"]) + " "])
        return both(lambda text: _scattered(text, [piece], rng))
    return segment


def _with_accelerator(text: str, sign: str, rng: Random) -> str:
    if re.search(f"[{UNSPACED}]", text) or not (letters := [*re.finditer(r"\w", text)]):
        return f"{text}({sign}{rng.choice('ABCSX')})"
    at = rng.choice([letters[0], rng.choice(letters)]).start()
    return text[:at] + sign + text[at:]


def _scattered(text: str, pieces: Sequence[str], rng: Random) -> str:
    own = words(text)
    for piece in pieces:
        own.insert(rng.randrange(len(own) or 1), piece)
    return "".join(own)


def inputs(raw: Sequence[Sequence[str]], tags: tuple[str, str], known: Vocabulary) -> judge.Inputs:
    """With values [rows, 2, names], computed as the runtime does."""
    tokenizers = Tokenizer(tags[0]), Tokenizer(tags[1])
    prepared, locales = (
        [prepare(each[0], each[1:]) for each in raw],
        (locale(tags[0]), locale(tags[1])),
    )
    parts: list[Floats] = []
    for span in spans(prepared, 100_000):
        batch = tokenize(prepared[span], tokenizers)
        found, _ = evidence(batch, scan(batch.rows, raw[span], locales), locales[1])
        values, names = judge.inputs(batch, found, known)
        parts.append(values.reshape(len(batch.rows), 2, -1))
    return judge.Inputs(np.concatenate(parts), names)
