"""What a model takes from outside the user's data: annotators, word lists, pretrained networks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from selector.bundled import BUNDLED
from selector.errors import UsageError
from selector.features import FAMILIES
from selector.features.grammar import SOURCE, TARGET
from selector.model import artifacts
from selector.model.artifacts import Arrays
from selector.syntax import Annotator
from training import pretrained
from training.features.tables import frequency
from training.settings import PAPER, PRESETS, PRETRAINED, SYNTAX, Settings

Parts = dict[str, Path | Arrays]


@dataclass(frozen=True)
class Resources:
    families: dict[str, Parts]  # Those that can be computed, in order, with the parts they need.
    notes: list[str]

    def parts_of(self, families: tuple[str, ...]) -> Parts:
        return {name: part for each in families for name, part in self.families[each].items()}

    def load(self) -> dict[str, Any]:
        """The assets for training, in which pretrained models' scores are cached."""
        assets = artifacts.load(self.parts_of(tuple(self.families)))
        for family in self.families.keys() & set(PRETRAINED):
            exported = pretrained.Exported(*self.families[family].values())  # type: ignore[arg-type]
            assets[family] = pretrained.cached(exported, assets[family])
        return assets


def find_resources(settings: Settings) -> Resources:
    wanted = {"surface", *(settings.features or PRESETS[settings.preset])}
    if wanted - set(PAPER):
        wanted.add("consensus")  # The other families speak through the n-gram evidence.
    notes: list[str] = []
    annotators = _annotators(settings, notes) if wanted & set(SYNTAX) else None

    families = {}
    for family in (name for name in FAMILIES if name in wanted):
        needed = annotators if family in SYNTAX else _parts(family, settings)
        if needed is not None:
            families[family] = needed
        elif settings.features:
            notes.append(f"Left out {family}, which is not available for {settings.target_lang}.")
    return Resources(families, notes)


def _parts(family: str, settings: Settings) -> Parts | None:
    lang = settings.target_lang
    if family == "frequency":
        return {"frequency.npz": frequency.build(lang)} if frequency.covers(lang) else None
    if family == "background":
        folder = BUNDLED / f"background-{lang}"
        names = ("background.onnx", "background-words.npz")
        return {name: folder / name for name in names} if folder.is_dir() else None
    if family in PRETRAINED:
        kind: pretrained.Family = "fluency" if family == "fluency" else "adequacy"
        name = getattr(settings, f"{family}_model") or pretrained.default_model(kind, lang)
        if not name:
            return None
        exported = pretrained.export(kind, name)
        return {f"{family}.onnx": exported.graph, f"{family}-tokenizer.json": exported.tokenizer}
    return {}


def _annotators(settings: Settings, notes: list[str]) -> Parts | None:
    sides = {SOURCE: settings.source_lang, TARGET: settings.target_lang}
    bundled = {lang: BUNDLED / f"syntax-{lang}" / "annotator.onnx" for lang in sides.values()}
    by_lang = {lang: path for lang, path in bundled.items() if path.is_file()}
    for folder in settings.syntax:
        if not (path := Path(folder, "annotator.onnx")).is_file():
            raise UsageError(f"{path} is missing; --syntax takes what `selector-train syntax` made")
        if (lang := Annotator(path).lang) not in sides.values():
            raise UsageError(f"{folder} is for {lang}, which is neither the source nor the target")
        by_lang[lang] = path
    notes += (
        f"No annotator for {lang}, so the {side.partition('-')[0]} side has no POS or dependency "
        f"features; `selector-train syntax --lang {lang}` makes one."
        for side, lang in sides.items()
        if lang not in by_lang
    )
    found: Parts = {
        f"{side}.onnx": by_lang[lang] for side, lang in sides.items() if lang in by_lang
    }
    return found or None
