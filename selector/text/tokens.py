"""Moses tokens."""

from sacremoses import MosesTokenizer


class Tokenizer:
    def __init__(self, lang: str) -> None:
        self._moses = MosesTokenizer(lang)

    def words(self, text: str) -> list[str]:
        """The tokens of a cleaned segment. Each is a substring of it, in order."""
        return self._moses.tokenize(text, escape=False)
