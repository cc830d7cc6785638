"""Random bits from SplitMix64, addressed by seed, generation, purpose and index.

No draw depends on another, so neither the order of loops nor the number of threads changes a result.
"""

from typing import Any

import numpy as np

from hboa.kernels.jit import inline
from hboa.kernels.layout import Indices
from hboa.kernels.vectors import lane_numbers, splat, store

SELECTION, SAMPLING, REPLACEMENT = range(3)
GAMMA = np.uint64(0x9E3779B97F4A7C15)
LOW_HALF = np.uint64(0xFFFFFFFF)


@inline
def mix(state: Any) -> Any:
    """SplitMix64's output function, for a word or a vector."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inline
def state_at(stream: np.uint64, index: int) -> np.uint64:
    return stream + np.uint64(index + 1) * GAMMA


@inline
def draw(stream: np.uint64, index: int) -> np.uint64:
    """Output number `index`, from 0, of the SplitMix64 generator that `stream` seeds."""
    return mix(state_at(stream, index))


@inline
def stream_for(seed: np.uint64, generation: int, purpose: int) -> np.uint64:
    return draw(draw(seed, generation), purpose)


@inline
def draw_indices(stream: np.uint64, first_word: int, count: int, bound: int, out: Indices) -> None:
    """Indices below `bound`, two from each word, low half first. Writes in groups of 16."""
    states = lane_numbers(8) * GAMMA + splat(state_at(stream, first_word), 8)
    scale = splat(bound, 8) & LOW_HALF
    for start in range(0, count, 16):
        words = mix(states)
        store(out, start, (((words & LOW_HALF) * scale) >> 32) | (((words >> 32) * scale) & ~LOW_HALF))
        states += GAMMA * np.uint64(8)
