"""Where the models that come with the package are."""

from pathlib import Path

from selector.languages import language

# The wheel has them inside the package, a checkout beside it.
_PACKAGE = Path(__file__).resolve().parent  # Some installers link each file from a cache.
BUNDLED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"


def frequency_files(lang: str) -> dict[str, Path]:
    """The artifacts of the `frequency` family; none for a language that it does not cover."""
    path = BUNDLED / "frequency" / f"{language(lang)}.npz"
    return {"frequency.npz": path} if path.is_file() else {}


def background_files(lang: str) -> dict[str, Path]:
    """The same for the `background` family."""
    paths = (BUNDLED / f"background-{language(lang)}").glob("background*")
    return {path.name: path for path in sorted(paths)}
