"""Passes on the better of several machine translations, sentence by sentence."""

import os
from typing import TYPE_CHECKING

from selector.choice import Choice
from selector.errors import DataError, ModelError, SelectorError, UsageError

if TYPE_CHECKING:
    from selector.api import Selector, choose
    from selector.documents import Document

__all__ = [
    "Choice",
    "DataError",
    "Document",
    "ModelError",
    "Selector",
    "SelectorError",
    "UsageError",
    "choose",
]
__version__ = "0.3.0"

# onnxruntime sends its first event while it is imported, before any API switch can stop it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import numpy and onnxruntime on first use, so that the command can guard the import."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from selector import api

        return globals().setdefault(name, getattr(api, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
