"""Brings what the rules have found in strings over to a batch's tokens."""

import numpy as np

from selector.arrays import Bools, Ints, gather
from selector.checks import scripts
from selector.checks.fitted.judge import Evidence
from selector.checks.locales import Locale
from selector.checks.rules.scanner import Scan
from selector.text.batch import Batch


def evidence(batch: Batch, scan: Scan, target: Locale) -> tuple[Evidence, list[int]]:
    """With the candidates whose prose has letters that the target language does not use."""
    text, starts, _ = batch.spans
    is_code, starts = _code_tokens(batch, scan), starts[batch.first :]
    kinds = np.frombuffer(scripts.kinds(target)(text[starts[0] :]), np.uint8)
    starts = starts - starts[0]
    stray = starts.searchsorted((kinds >= scripts.OTHER_VARIANT).nonzero()[0], "right") - 1
    unexplained = np.zeros((2, len(batch.starts)), np.float32)
    for at, sizes in scan.unexplained.items():
        unexplained[:, at] = sizes
    odd = batch.candidate[stray[~is_code[batch.first + stray]]]
    return Evidence(is_code, gather(kinds, starts), unexplained), [*set(odd.tolist())]


def _code_tokens(batch: Batch, scan: Scan) -> Bools:
    _, starts, stops = batch.spans
    if not (spans := [(at, *span) for at, own in scan.code.items() for span in own]):
        return np.zeros(len(starts), bool)
    segment, start, stop = np.array(spans).T
    offset: Ints = starts[batch.tokens.starts[segment]]  # Cleaned text starts with a token.
    opened = np.bincount(stops.searchsorted(offset + start, "right"), minlength=len(starts) + 1)
    closed = np.bincount(starts.searchsorted(offset + stop), minlength=len(starts) + 1)
    return (opened - closed).cumsum()[:-1] > 0
