"""What the checks' models think of each candidate, also where they name no fault."""

import numpy as np

from selector.features.family import Columns, Family
from selector.text.batch import Batch

NAMES = DOUBT, MERIT = "doubt", "merit"


def columns(batch: Batch, _: None) -> Columns:
    neutral = [[0.0] * batch.engines] * len(NAMES)
    values = np.array([row.appraisal or neutral for row in batch.rows], np.float32)
    return Columns(candidate=dict(zip(NAMES, values.swapaxes(0, 1), strict=True)))


FAMILY = Family("signs of a fault, and what readers prefer", columns)
