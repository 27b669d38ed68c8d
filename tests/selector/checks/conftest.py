from collections.abc import Callable
from functools import cache
from typing import Any

import pytest

from selector.checks import Checker, Screening
from selector.languages import normalise
from selector.text.batch import tokenize
from selector.text.row import prepare
from selector.text.tokens import Tokenizer

_tokenizer = cache(Tokenizer)


@pytest.fixture(scope="session")
def screen_rows() -> Callable[..., list[Screening]]:
    """Screens rows of a source and its candidates, for a pair such as `sv-en`, or `-`."""

    def run(pair: str, rows: list[tuple[str, ...]], **options: Any) -> list[Screening]:
        source, target = (tag and normalise(tag) for tag in pair.split("-"))
        tokenizers = _tokenizer(source or "en"), _tokenizer(target or "en")
        batch = tokenize([prepare(row[0], row[1:]) for row in rows], tokenizers)
        return Checker(source, target, **options)(batch, rows).screenings

    return run


@pytest.fixture(scope="session")
def screen(screen_rows: Callable[..., list[Screening]]) -> Callable[..., Screening]:
    return lambda pair, *row, **options: screen_rows(pair, [row], **options)[0]
