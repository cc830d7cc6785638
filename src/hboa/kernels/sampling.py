"""A network's parameters, and new solutions from it, for a block of 1024 solutions at a time.

Trees, graphs and tables all come as steps. Every solution starts in a variable's leaf 0. Step i either
moves the solutions of a leaf that have a 1 in some parent to the new leaf i + 1, or merges two leaves.
"""

from typing import Any, NamedTuple

import numpy as np

from hboa.kernels.jit import inline, kernel
from hboa.kernels.layout import BLOCK_WORDS, Columns, IntegerMatrix, Integers, Seed, WordMatrix, Words
from hboa.kernels.random import GAMMA, SAMPLING, draw, mix, state_at, stream_for
from hboa.kernels.vectors import lane_numbers, load, popcount, splat, store, sum_of_lanes, union_of_lanes

VARIABLE, LEAF, PARENT, ABSORBED = range(4)  # the columns of a step
MERGE = -1  # in place of a parent
RESOLUTION = 32
CERTAIN = 1 << RESOLUTION


class Network(NamedTuple):
    order: Integers  # parents before their children
    first_step: Integers  # by variable, and one past the end
    steps: IntegerMatrix
    chances: Integers  # of a 1, out of CERTAIN. A variable's leaves start at first_step + variable


@inline
def _route(
    network: Network, variable: int, columns: Columns, word: int, everyone: Any, masks: WordMatrix
) -> int:
    """Mark each leaf's solutions in one block, and return the number of leaves."""
    first, steps = network.first_step[variable], network.steps
    count = network.first_step[variable + 1] - first
    store(masks, 0, everyone)
    for i in range(count):
        step = np.uint64(first + i)
        leaf, parent = steps[step, LEAF] * BLOCK_WORDS, steps[step, PARENT]
        mask = load(masks, leaf, BLOCK_WORDS)
        if parent == MERGE:
            absorbed = steps[step, ABSORBED] * BLOCK_WORDS
            store(masks, leaf, mask | load(masks, absorbed, BLOCK_WORDS))
            store(masks, absorbed, splat(0, BLOCK_WORDS))
            store(masks, (i + 1) * BLOCK_WORDS, splat(0, BLOCK_WORDS))
        else:
            ones = load(columns, parent * columns.shape[1] + word, BLOCK_WORDS)
            store(masks, leaf, mask & ~ones)
            store(masks, (i + 1) * BLOCK_WORDS, mask & ones)
    return count + 1


@kernel
def learn_parameters(
    network: Network, columns: Columns, present: Words, masks: WordMatrix, sums: WordMatrix
) -> None:
    """Set each leaf's chance to its raw frequency among the `present` solutions, or to 1/2 if it has none."""
    size, words = columns.shape
    for variable in range(size):
        first_leaf = network.first_step[variable] + variable
        leaves = network.first_step[variable + 1] + variable + 1 - first_leaf
        for leaf in range(leaves):
            store(sums, leaf * BLOCK_WORDS, splat(0, BLOCK_WORDS))
        for word in range(0, words, BLOCK_WORDS):
            _route(network, variable, columns, word, load(present, word, BLOCK_WORDS), masks)
            own = load(columns, variable * words + word, BLOCK_WORDS)
            for leaf in range(leaves):
                mask = load(masks, leaf * BLOCK_WORDS, BLOCK_WORDS)
                both = popcount(mask) + (popcount(mask & own) << 32)
                store(sums, leaf * BLOCK_WORDS, load(sums, leaf * BLOCK_WORDS, BLOCK_WORDS) + both)
        for leaf in range(leaves):
            total = sum_of_lanes(load(sums, leaf * BLOCK_WORDS, BLOCK_WORDS))
            members, ones = total & 0xFFFFFFFF, total >> 32
            network.chances[first_leaf + leaf] = ones * CERTAIN // members if members else CERTAIN // 2


@inline
def _compare_plane(stream: np.uint64, plane: int, word: int, chance_bits: Any, below: Any, tied: Any) -> Any:
    """Compare one more bit of each solution's uniform number with that of its leaf's chance."""
    states = lane_numbers(BLOCK_WORDS) * GAMMA + state_at(stream, (plane << 32) + word)
    random_bits = mix(states)
    return below | (tied & chance_bits & ~random_bits), tied & ~(chance_bits ^ random_bits)


@kernel
def sample(
    network: Network,
    seed: Seed,
    generation: int,
    columns: Columns,
    masks: WordMatrix,
    digits: WordMatrix,
    listed: Integers,
) -> None:
    """A bit is 1 if its uniform number is below its leaf's chance.

    The numbers are drawn one bit plane at a time from the top, so a dozen planes decide nearly every block.
    """
    words = columns.shape[1]
    nobody = splat(0, BLOCK_WORDS)
    for variable in network.order:
        stream = draw(stream_for(seed, generation, SAMPLING), variable)
        first_leaf = network.first_step[variable] + variable
        leaves = network.first_step[variable + 1] + variable + 1 - first_leaf
        uncertain, first_certain = 0, leaves  # leaves that need random bits, and those that always give 1
        for leaf in range(leaves):
            chance = network.chances[first_leaf + leaf]
            if chance == CERTAIN:
                first_certain -= 1
                listed[first_certain] = leaf * BLOCK_WORDS
            elif chance:
                listed[uncertain] = leaf * BLOCK_WORDS
                top_first = (splat(chance, RESOLUTION) << (lane_numbers(RESOLUTION) + RESOLUTION)) >> 63
                store(digits, uncertain * RESOLUTION, splat(0, RESOLUTION) - top_first)
                uncertain += 1
        for word in range(0, words, BLOCK_WORDS):
            _route(network, variable, columns, word, ~nobody, masks)
            below = tied = nobody
            for i in range(first_certain, leaves):
                below |= load(masks, listed[np.uint64(i)], BLOCK_WORDS)
            for i in range(uncertain):
                tied |= load(masks, listed[i], BLOCK_WORDS)
            for plane in range(0, RESOLUTION, 4):
                if not union_of_lanes(tied):
                    break
                first = second = third = fourth = nobody
                at = np.uint64(plane)
                for i in range(uncertain):
                    mask = load(masks, listed[i], BLOCK_WORDS)
                    first |= mask & digits[i, at]
                    second |= mask & digits[i, at + np.uint64(1)]
                    third |= mask & digits[i, at + np.uint64(2)]
                    fourth |= mask & digits[i, at + np.uint64(3)]
                below, tied = _compare_plane(stream, plane, word, first, below, tied)
                below, tied = _compare_plane(stream, plane + 1, word, second, below, tied)
                below, tied = _compare_plane(stream, plane + 2, word, third, below, tied)
                below, tied = _compare_plane(stream, plane + 3, word, fourth, below, tied)
            store(columns, variable * words + word, below)
