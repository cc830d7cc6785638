"""Weighted MAX-SAT: minimise the weight of the falsified clauses."""

import math

import numpy as np

from hboa.problems.base import Key
from hboa.problems.terms import TermSum


class MaxSat(TermSum):
    """A broken hard clause costs 1 more than all the soft clauses together."""

    minimize = True
    parity = False

    def __init__(
        self,
        name: str,
        size: int,
        literals: np.ndarray,
        lengths: np.ndarray,
        weights: np.ndarray,
        hard: np.ndarray,
    ) -> None:
        falsifiers = 2 * (np.abs(literals) - 1) + (literals > 0)
        self.hard_cost = int(weights[~hard].sum()) + 1
        self.hard_clauses = int(hard.sum())
        words = ~hard & hard.any()  # hard clauses are counted in a word of their own, which comes first
        super().__init__(name, size, falsifiers, lengths, np.where(hard, -1, -weights), words)
        self.unbeatable_key = (0,) * self.key_width

    def broken_hard_clauses(self, key: Key) -> int:
        return -key[0] if self.hard_clauses else 0

    def value(self, key: Key) -> float:
        soft_cost = -key[-1] if self.key_width > bool(self.hard_clauses) else 0
        return self.broken_hard_clauses(key) * self.hard_cost + soft_cost

    def key(self, value: float) -> Key:
        broken, soft_cost = divmod(math.floor(value), self.hard_cost)
        return (-broken, -soft_cost)[: self.key_width] if self.hard_clauses else (-math.floor(value),)
