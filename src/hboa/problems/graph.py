"""Max-cut and Ising spin glasses. Both weigh the edges whose ends differ."""

import math
from fractions import Fraction

import numpy as np

from hboa.problems.base import Key
from hboa.problems.terms import TermSum


class MaxCut(TermSum):
    """The weights are integers, `scale` times the file's."""

    parity = True

    def __init__(self, name: str, size: int, ends: np.ndarray, weights: np.ndarray, scale: int = 1) -> None:
        self.ends, self.weights, self.scale = ends, weights, scale
        gains = -weights if self.minimize else weights
        super().__init__(
            name, size, 2 * ends.ravel(), np.full(len(ends), 2), gains, np.zeros(len(ends), bool)
        )

    def value(self, key: Key) -> float:
        return self._unscaled(key[0])

    def key(self, value: float) -> Key:
        return (math.ceil(self._scaled(value)),)

    def _scaled(self, value: float) -> Fraction:
        return Fraction(str(value)) * self.scale  # the decimal that was typed, not its nearest float

    def _unscaled(self, total: int) -> float:
        return total if self.scale == 1 else total / self.scale


class Ising(MaxCut):
    """E = -sum of J s_i s_j, which is twice the cut less the sum of all J."""

    minimize = True

    def value(self, key: Key) -> float:
        return self._unscaled(-2 * key[0] - int(self.weights.sum()))

    def key(self, value: float) -> Key:
        return (math.ceil(-(self._scaled(value) + int(self.weights.sum())) / 2),)
