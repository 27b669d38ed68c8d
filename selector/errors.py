"""The errors that callers can catch. Each message says where, what was expected and what to do."""


class SelectorError(Exception):
    """The base of every error that this project raises on purpose."""


class DataError(SelectorError):
    """A row or a file cannot be used as it is."""


class ModelError(SelectorError):
    """A model is missing, damaged, or needs something that is not installed."""


class UsageError(SelectorError):
    """The options contradict each other or the model."""
