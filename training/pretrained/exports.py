"""Exported models by name, each made once and kept in the user's cache."""

import hashlib
import json
import logging
import shutil
from pathlib import Path
from typing import Literal

from filelock import FileLock

from selector.errors import ModelError
from selector.languages import language
from training.pretrained.cache import Exported, Family, cache_folder

_RECIPE = 3  # Raise it when a model would be exported differently, so that the cache is renewed.
# A model of one language is as good as the multilingual one at half its depth.
_FLUENCY = {"en": "distilbert/distilgpt2", "de": "distilbert/distilbert-base-german-cased"}
_FILES = ("graph.onnx", "tokenizer.json")

log = logging.getLogger(__name__)


def default_model(family: Family, target_lang: str) -> str:
    """The hub name of the model to use unless the user names one."""
    if family == "adequacy":
        return "sentence-transformers/LaBSE"
    return _FLUENCY.get(language(target_lang), "FacebookAI/xlm-roberta-base")


def export(family: Family | Literal["qe"], name_or_folder: str) -> Exported:
    """Export a model of the Hugging Face hub or of a local folder, unless the cache has it."""
    key = json.dumps([_RECIPE, _identity(name_or_folder)])
    folder = cache_folder("exports") / f"{family}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    exported = Exported(*(folder / name for name in _FILES))
    if all(map(Path.is_file, exported)):
        return exported
    try:
        from training.pretrained import convert, quality
    except ImportError as error:
        raise ModelError(
            f"exporting {name_or_folder} needs torch and transformers; "
            f"in the checkout of mt-selector, run: pip install '.[train-best]' ({error})"
        ) from error

    with FileLock(folder.with_suffix(".lock")):
        if not all(map(Path.is_file, exported)):
            log.info("Exporting %s for %s into %s", name_or_folder, family, folder)
            draft = folder.with_suffix(".draft")
            for remains in (draft, folder):
                shutil.rmtree(remains, ignore_errors=True)
            draft.mkdir()
            try:
                if family == "qe":
                    quality.convert(name_or_folder, draft)
                else:
                    convert.convert(family, name_or_folder, Exported(*(draft / n for n in _FILES)))
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return exported


def _identity(name_or_folder: str) -> object:
    """A hub model is known by its name; a folder also by the state of its files."""
    folder = Path(name_or_folder).resolve()
    if not folder.is_dir():
        return name_or_folder
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return [str(folder), [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files]]
