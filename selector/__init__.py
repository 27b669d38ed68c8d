"""Passes on the better of several machine translations, sentence by sentence."""

from selector.api import Selector, choose
from selector.choice import Choice
from selector.errors import DataError, ModelError, SelectorError, UsageError

__all__ = ["Choice", "DataError", "ModelError", "Selector", "SelectorError", "UsageError", "choose"]
__version__ = "0.1.0"
