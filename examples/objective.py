"""An objective of your own, for `hboa run examples/objective.py:hiff --size 64` and for own-function.yaml."""

import numpy as np


def hiff(x: np.ndarray) -> int:
    """Hierarchical if-and-only-if: each aligned block of 1, 2, 4, ... equal bits is worth its length."""
    total, length = 0, 1
    while length <= len(x):
        ones = x.reshape(-1, length).sum(axis=1)
        total += length * np.count_nonzero(ones % length == 0)
        length *= 2
    return int(total)
