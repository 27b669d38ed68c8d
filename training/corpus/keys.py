"""When two spellings are the same text."""

import re

from selector.text.clean import clean

_TAG = re.compile(r"<[^<>]{1,300}>")


def text_key(text: str) -> str:
    """Translation tools change spacing and drop tags, and pipelines tokenise and change case."""
    text = clean(text)
    return "".join(_TAG.sub("", text).split()).casefold() or text
