"""A network's parameters, and new solutions from it, for one block of solutions at a time.

Trees, graphs and tables all come as steps. Every solution starts in a variable's leaf 0. Step i either
moves the solutions of a leaf that have a 1 in some parent to the new leaf i + 1, or merges two leaves.
"""

from typing import Any, NamedTuple

import numpy as np

from hboa.kernels.jit import inline, kernel
from hboa.kernels.layout import BLOCK_WORDS, Columns, IntegerMatrix, Integers, Seed, WordMatrix
from hboa.kernels.random import GAMMA, SAMPLING, draw, mix, state_at, stream_for
from hboa.kernels.selected import DOUBLED, USED, Selected
from hboa.kernels.vectors import (
    fold,
    lane_numbers,
    load,
    popcount,
    splat,
    store,
    sum_of_lanes,
    union_of_lanes,
)

VARIABLE, LEAF, PARENT, ABSORBED = range(4)  # the columns of a step
MERGE = -1  # in place of a parent
RESOLUTION = 32
CERTAIN = 1 << RESOLUTION
# Each number below 16 as its four binary digits, the top one first, and each digit as a whole word.
_DIGITS = -(np.arange(16)[:, None] >> np.arange(3, -1, -1) & 1)


class Network(NamedTuple):
    order: Integers  # parents before their children
    first_step: Integers  # by variable, and one past the end
    steps: IntegerMatrix
    chances: Integers  # of a 1, out of CERTAIN. A variable's leaves start at first_step + variable


@inline
def _take_step(
    steps: IntegerMatrix, step: int, new: int, columns: Columns, word: int, masks: WordMatrix
) -> Any:
    """Update the leaves' masks for one block, and return the new leaf's."""
    leaf, parent = steps[np.uint64(step), LEAF] * BLOCK_WORDS, steps[np.uint64(step), PARENT]
    mask = load(masks, leaf, BLOCK_WORDS)
    if parent == MERGE:
        moved, absorbed = splat(0, BLOCK_WORDS), steps[step, ABSORBED] * BLOCK_WORDS
        mask |= load(masks, absorbed, BLOCK_WORDS)
        store(masks, absorbed, moved)
    else:
        moved = mask & load(columns, parent * columns.shape[1] + word, BLOCK_WORDS)
    store(masks, leaf, mask ^ moved)
    store(masks, new * BLOCK_WORDS, moved)
    return moved


@inline
def as_tally(members: Any, ones: Any) -> Any:
    """A leaf's solutions in the low half of a word, and their ones in the high half."""
    return members + (ones << 32)


@inline
def _tally(sums: WordMatrix, leaf: int, mask: Any, own: Any, twice: int) -> None:
    """Add one block's solutions to a leaf's tally."""
    members, ones = fold(popcount(mask), 8), fold(popcount(mask & own), 8)
    store(sums, 8 * leaf, load(sums, 8 * leaf, 8) + (as_tally(members, ones) << twice))


@inline
def settle_chances(network: Network, variable: int) -> None:
    """Turn the tallies that stand in place of a variable's chances, each of a leaf as it began, into chances.

    A leaf's chance is its raw frequency, or 1/2 if it has no solutions.
    """
    first, stop, steps = network.first_step[variable], network.first_step[variable + 1], network.steps
    tallies = network.chances[first + variable : stop + variable + 1]
    for step in range(first, stop):
        source = np.uint64(steps[step, LEAF])
        tallies[source] -= tallies[step - first + 1]
        if steps[step, PARENT] == MERGE:
            tallies[source] += tallies[steps[step, ABSORBED]]
            tallies[steps[step, ABSORBED]] = 0
    for leaf in range(len(tallies)):
        members, ones = tallies[leaf] & 0xFFFFFFFF, tallies[leaf] >> 32
        tallies[leaf] = ones * CERTAIN // members if members else CERTAIN // 2


@kernel
def learn_parameters(
    network: Network,
    selected: Selected,
    masks: WordMatrix,
    sums: WordMatrix,
    thread: int,
    threads: int,
) -> None:
    steps, columns, present, (size, words) = (
        network.steps,
        selected.columns,
        selected.present,
        selected.columns.shape,
    )
    for variable in range(thread, size, threads):
        first, stop = network.first_step[variable], network.first_step[variable + 1]
        for leaf in range(stop - first + 1):
            store(sums, 8 * leaf, splat(0, 8))
        for word in range(0, selected.extent[USED], BLOCK_WORDS):
            twice = np.int64(word < selected.extent[DOUBLED])
            own, everyone = (
                load(columns, variable * words + word, BLOCK_WORDS),
                load(present, word, BLOCK_WORDS),
            )
            store(masks, 0, everyone)
            _tally(sums, 0, everyone, own, twice)
            for step in range(first, stop):
                new = step - first + 1
                _tally(sums, new, _take_step(steps, step, new, columns, word, masks), own, twice)
        for leaf in range(stop - first + 1):
            network.chances[np.uint64(first + variable + leaf)] = sum_of_lanes(load(sums, 8 * leaf, 8))
        settle_chances(network, variable)


@inline
def _compare_plane(stream: np.uint64, plane: int, word: int, chance_bits: Any, below: Any, tied: Any) -> Any:
    """Compare one more bit of each solution's uniform number with that of its leaf's chance."""
    random_bits = mix(lane_numbers(BLOCK_WORDS) * GAMMA + state_at(stream, (plane << 32) + word))
    return below | (tied & chance_bits & ~random_bits), tied & ~(chance_bits ^ random_bits)


@kernel
def sample(
    network: Network,
    seed: Seed,
    generation: int,
    columns: Columns,
    masks: WordMatrix,
    listed: IntegerMatrix,
    thread: int,
    threads: int,
) -> None:
    """A bit is 1 if its uniform number is below its leaf's chance.

    The numbers are drawn one bit plane at a time from the top, so a dozen planes decide most blocks.
    """
    words = columns.shape[1]
    nobody = splat(0, BLOCK_WORDS)
    streams = stream_for(seed, generation, SAMPLING)
    for variable in network.order:
        stream = draw(streams, variable)
        first, stop = network.first_step[variable], network.first_step[variable + 1]
        uncertain = certain = 0  # leaves that need random bits, and those that always give 1
        for leaf in range(stop - first + 1):
            chance = network.chances[np.uint64(first + variable + leaf)]
            listed[np.uint64(uncertain), 0] = listed[np.uint64(certain), 2] = leaf * BLOCK_WORDS
            listed[np.uint64(uncertain), 1] = chance
            uncertain += chance % CERTAIN != 0
            certain += chance == CERTAIN
        for word in range(thread * BLOCK_WORDS, words, threads * BLOCK_WORDS):
            store(masks, 0, ~nobody)
            for step in range(first, stop):
                _take_step(network.steps, step, step - first + 1, columns, word, masks)
            below = nobody
            for i in range(certain):
                below |= load(masks, listed[i, 2], BLOCK_WORDS)
            tied = ~below
            for plane in range(0, RESOLUTION if uncertain else 0, 4):
                top = second = third = fourth = nobody
                for i in range(uncertain):
                    mask = load(masks, listed[i, 0], BLOCK_WORDS)
                    digit = (listed[i, 1] >> (RESOLUTION - 4 - plane)) & 15
                    top |= mask & _DIGITS[digit, 0]
                    second |= mask & _DIGITS[digit, 1]
                    third |= mask & _DIGITS[digit, 2]
                    fourth |= mask & _DIGITS[digit, 3]
                below, tied = _compare_plane(stream, plane, word, top, below, tied)
                below, tied = _compare_plane(stream, plane + 1, word, second, below, tied)
                below, tied = _compare_plane(stream, plane + 2, word, third, below, tied)
                below, tied = _compare_plane(stream, plane + 3, word, fourth, below, tied)
                if not union_of_lanes(tied):
                    break
            store(columns, variable * words + word, below)
