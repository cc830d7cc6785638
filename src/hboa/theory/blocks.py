"""The separable problems as the models see them: one block, and noise from all the others."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hboa.checks import checked_choice
from hboa.errors import InputError
from hboa.theory import checks

Floats = NDArray[np.float64]

# A block's fitness by its number of ones: eqs 7 and 9, and eq. 14 of 2005.
BLOCKS = {"onemax": (0, 1), "dec3": (0.9, 0.8, 0, 1), "trap5": (4, 3, 2, 1, 0, 5)}
PAIRS = ("dependent", "independent")


class PairCoefficients(NamedTuple):
    """Eq. 28: the mean fitness of two bits is a0 + a1 x1 + a2 x2 + a12 x1 x2."""

    a0: float
    a1: float
    a2: float
    a12: float


def block_fitness(problem: str) -> Floats:
    """The fitness of every value of one block, with an axis for each bit."""
    by_ones = np.array(BLOCKS[checked_choice("problem", problem, BLOCKS)], dtype=float)
    order = len(by_ones) - 1
    return by_ones[np.bitwise_count(np.arange(2**order))].reshape((2,) * order)


def pair_fitness(problem: str, pair: str) -> Floats:
    """The fitness of the blocks that hold a pair of bits, indexed by x1, x2 and their other bits."""
    block = block_fitness(problem)
    if checked_choice("pair", pair, PAIRS) == "independent":
        return np.add.outer(block, block).swapaxes(1, block.ndim).reshape(2, 2, -1)
    if block.ndim == 1:
        raise InputError(f"pair: no bits of {problem} depend on each other, so use independent")
    return block.reshape(2, 2, -1)


def block_count(problem: str, size: int) -> int:
    order = block_fitness(problem).ndim
    blocks, remainder = divmod(checks.count("size", size, order), order)
    if remainder:
        raise InputError(f"size: {problem} needs a multiple of {order}, not {size}")
    return blocks


def block_variance(problem: str) -> float:
    """sigma_bb^2 in eq. 4 of 2005: the variance of one block's fitness in a uniform population."""
    return float(block_fitness(problem).var())


def signal(problem: str) -> float:
    """|d| in eq. 1 of 2005: how far the mean fitness moves when one bit is flipped."""
    zero, one = block_fitness(problem)
    return float(abs(one.mean() - zero.mean()))


def noise_variance(problem: str, pair: str, size: int) -> float:
    """sigma_N^2 in eq. 6: the fitness variance of all the blocks but those that hold the pair."""
    held = block_count(problem, pair_fitness(problem, pair).size.bit_length() - 1)
    others = block_count(problem, size) - held
    if others < 0:
        raise InputError(f"size: an independent pair needs two blocks of {problem}, so use more than {size}")
    return others * block_variance(problem)


def pair_coefficients(problem: str, pair: str) -> PairCoefficients:
    """Eqs 26 and 28: the two-bit function that stands for a pair's blocks."""
    (f00, f01), (f10, f11) = pair_fitness(problem, pair).mean(axis=2).tolist()
    interaction = f11 - f10 - f01 + f00 if pair.lower() == "dependent" else 0.0
    return PairCoefficients(f00, f10 - f00, f01 - f00, interaction)
