"""Where exported models and their scores are kept between runs."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from platformdirs import user_cache_path

from selector.errors import ModelError

Family = Literal["fluency", "adequacy"]


class Exported(NamedTuple):
    """The two files that `Fluency` or `Adequacy` is built from."""

    graph: Path
    tokenizer: Path


def cache_folder(name: str) -> Path:
    """A folder of the user's cache that only the user can read, made if it is missing."""
    folder = Path(os.environ.get("SELECTOR_CACHE") or user_cache_path("mt-selector")) / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ModelError(
            f"cannot make the cache folder {folder}; set SELECTOR_CACHE to a folder that you can "
            f"write to ({error})"
        ) from error
    return folder
