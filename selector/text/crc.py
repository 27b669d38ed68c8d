"""zlib's CRC-32 for many spans of a text at once.

A CRC is linear: it is the XOR of a term for each byte, which depends only on the byte and on how
many follow it, and a term for the span's length. So a whole text needs one look-up and one sum.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from selector.arrays import Hashes, Ints, gather

_LONGEST = 64  # Bytes. A longer span is left to zlib.


def _byte_terms() -> Hashes:
    """[1 + _LONGEST, 256]: by a byte's place from the span's end. Line 0 is for those past it."""
    terms = np.zeros((1 + _LONGEST, 256), np.uint32)
    terms[1] = [crc32(bytes([byte])) ^ crc32(b"\0") for byte in range(256)]
    for place in range(1, _LONGEST):
        terms[place + 1] = terms[1, terms[place] & 0xFF] ^ (terms[place] >> 8)
    return terms


_BYTE_TERMS = _byte_terms().ravel()


class SpanHasher:
    """Hashes a line of spans for each of `seeds`, which are the values that the CRCs start from."""

    def __init__(self, seeds: Sequence[int]) -> None:
        self._seeds, sizes = seeds, range(1 + _LONGEST)
        self._length_terms = np.array(
            [[crc32(bytes(size), seed) for size in sizes] for seed in seeds], np.uint32
        ).ravel()
        self._lines = np.arange(len(seeds))[:, None] * len(sizes)

    def __call__(self, data: bytes, bounds: Ints) -> Hashes:
        """[seeds, spans], from their starts and stops [2, seeds, spans] in characters of UTF-8.

        Spans must be in order. None may be empty or overlap another, or end where `data` does.
        """
        codes = np.frombuffer(data, np.uint8)
        if not data.isascii():  # Bytes from 0x80 to 0xBF continue a character.
            bounds = gather((codes & 0xC0 != 0x80).nonzero()[0], bounds)
        starts, stops = bounds[0], bounds[1]

        # Each byte's line of the table is its distance to the stop of the span that started last.
        # That falls by one from byte to byte, and jumps at each start.
        term = np.full(len(data), -256)
        jumps = stops.ravel() << 8
        jumps[1:] = jumps[1:] - jumps[:-1]
        term[0] = 0
        term[starts.ravel()] += jumps
        np.add.accumulate(term, out=term)
        term |= codes

        sums = np.zeros(1 + len(data), np.uint32)  # The XOR of all the terms before each byte.
        np.bitwise_xor.accumulate(_BYTE_TERMS.take(term, mode="clip"), out=sums[1:])
        sizes = stops - starts
        at_bounds = gather(sums, bounds)
        hashes = at_bounds[0] ^ at_bounds[1] ^ gather(self._length_terms, sizes + self._lines)
        for at in (sizes.ravel() > _LONGEST).nonzero()[0].tolist():
            seed = self._seeds[at // sizes.shape[1]]
            hashes.flat[at] = crc32(data[starts.flat[at] : stops.flat[at]], seed)
        return hashes
