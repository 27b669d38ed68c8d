"""The quality that each candidate can expect, by one of two linear regressions.

The main one reads every feature, the agreement with the rivals above all. That misleads in a row
unlike those of training: a paragraph, or one whose other engine is down. The plain one then takes
over. It reads only averages over the candidate's own words.
"""

from collections.abc import Callable, Sequence

import numpy as np

from selector.arrays import Bools, Floats, Ints, gather
from selector.model.manifest import QualitySpec

Regression = Callable[[Floats], Floats]  # From [candidates, features] to [candidates].

LENGTH_RATIO = "length_ratio"  # To the source, as a logarithm.
TELLTALES = LENGTH_RATIO, "length", "word_agreement"  # The features that show an unusual row.
_STEEPNESS = 3  # Half the shortest usual length keeps an eighth of the quality.


class Estimator:
    def __init__(
        self, spec: QualitySpec, names: Sequence[str], main: Regression, plain: Regression | None
    ) -> None:
        """`names` are those of the features that it will be given."""
        self._spec, self._main, self._plain = spec, main, plain
        self._for_main, self._for_plain, self._telltales = (
            np.array([names.index(name) for name in own], int)
            for own in (spec.features, spec.plain_features, spec.usual)
        )
        self._low, self._high = np.array([*spec.usual.values()]).reshape(-1, 2).T
        self._length_ratio = names.index(LENGTH_RATIO)

    def __call__(self, values: Floats, sound: Bools) -> Floats:
        """From [rows, engines, names] to [rows, engines]. `sound` rows have no faulty candidate."""
        spec = self._spec
        quality = _apply(self._main, values, self._for_main)
        share: Floats | float = 1.0
        if self._plain:
            telltales = gather(values, self._telltales, axis=2)
            usual = sound & ((self._low <= telltales) & (telltales <= self._high)).all(axis=(1, 2))
            if not usual.all():
                quality[~usual] = _apply(self._plain, values[~usual], self._for_plain)
                # The few words of a fragment may all be right, but the rest is still to be written.
                shortfall = values[..., self._length_ratio] - spec.usual[LENGTH_RATIO][0]
                share = np.exp(_STEEPNESS * np.minimum(shortfall, 0))
        quality = np.minimum(np.maximum(quality, spec.lowest), spec.highest)
        return quality - (quality - spec.lowest) * (1 - share)


def _apply(regression: Regression, values: Floats, features: Ints) -> Floats:
    x = gather(values, features, axis=2)
    return regression(x.reshape(-1, len(features))).reshape(values.shape[:2])
