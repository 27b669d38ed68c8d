"""Where the models that come with the package are."""

from pathlib import Path

# The wheel has them inside the package, a checkout beside it.
_PACKAGE = Path(__file__).resolve().parent  # Some installers link each file from a cache.
BUNDLED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
