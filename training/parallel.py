"""Runs independent pieces of training on all cores."""

import os
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits
from tqdm import tqdm

T = TypeVar("T")
U = TypeVar("U")

_MOST_THREADS = 6  # Each holds the features of a fold.


def in_parallel(
    work: Callable[[T], U], items: Sequence[T], title: str, alone: bool = False
) -> list[U]:
    """In order, and one at a time if `alone`. Threads will do, since numpy releases the GIL."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with (
        threadpool_limits(1),  # The matrices are small, so threads inside a product only hinder.
        # skl2onnx reads attributes that scikit-learn will remove. All threads share one filter.
        warnings.catch_warnings(action="ignore", category=FutureWarning),
        ThreadPoolExecutor(1 if alone else min(cores or 1, _MOST_THREADS)) as pool,
    ):
        return list(tqdm(pool.map(work, items), title, len(items), leave=False, disable=None))
