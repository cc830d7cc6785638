"""Restricted tournament replacement (2005, section 2.1), exactly as if done one offspring at a time."""

from typing import Any

import numpy as np

from hboa.kernels.crew import MESSAGE, meet, share
from hboa.kernels.jit import inline, kernel
from hboa.kernels.layout import Indices, IntegerMatrix, Keys, Rows, Seed
from hboa.kernels.ordering import is_better
from hboa.kernels.random import REPLACEMENT, draw_indices, stream_for
from hboa.kernels.rows import copy_row, load_rows
from hboa.kernels.vectors import (
    add_neighbours,
    join,
    lane_numbers,
    least_lane,
    load,
    minimum,
    popcount,
    splat,
    store,
)

# A member's standing is its distance, then its place in the window, then its index. The least one wins.
_PLACE, _DISTANCE = 24, 41
_NOBODY = 2**62


@inline
def _repeated(offspring: Rows, child: int, width: int) -> Any:
    """A narrow row, repeated to fill eight words."""
    if width == 1:
        return splat(offspring[child, 0], 8)
    half = (
        load(offspring, 4 * child, 4)
        if width == 4
        else join(load(offspring, 2 * child, 2), load(offspring, 2 * child, 2))
    )
    return join(half, half)


@inline
def _differences(rows: Rows, window: Indices, at: int, width: int, offspring: Rows, child: int) -> Any:
    """Differing bits, word by word, between a child and the rows that fill one vector."""
    if width < 8:
        return popcount(load_rows(rows, window, at, width, 0) ^ _repeated(offspring, child, width))
    total = splat(0, 8)
    for offset in range(0, rows.shape[1], 8):
        own = load(offspring, child * rows.shape[1] + offset, 8)
        total += popcount(load_rows(rows, window, at, 8, offset) ^ own)
    return total


@inline
def _two_vectors(rows: Rows, window: Indices, at: int, width: int, offspring: Rows, child: int) -> Any:
    low = _differences(rows, window, at, width, offspring, child)
    return add_neighbours(low, _differences(rows, window, at + 8 // width, width, offspring, child))


@inline
def _four_vectors(rows: Rows, window: Indices, at: int, width: int, offspring: Rows, child: int) -> Any:
    low = _two_vectors(rows, window, at, width, offspring, child)
    return add_neighbours(low, _two_vectors(rows, window, at + 16 // width, width, offspring, child))


@inline
def _hamming_distances(rows: Rows, window: Indices, at: int, width: int, offspring: Rows, child: int) -> Any:
    """From a child to the eight members at `window[at:]`."""
    if width == 1:
        return _differences(rows, window, at, width, offspring, child)
    if width == 2:
        return _two_vectors(rows, window, at, width, offspring, child)
    low = _four_vectors(rows, window, at, width, offspring, child)
    if width == 4:
        return low
    return add_neighbours(low, _four_vectors(rows, window, at + 4, width, offspring, child))


@inline
def _nearest(rows: Rows, window: Indices, count: int, width: int, offspring: Rows, child: int) -> int:
    """The least distance, shifted left, plus the first place in the window that has it."""
    best, places = splat(_NOBODY, 8), lane_numbers(8) << _PLACE
    for at in range(0, count, 8):
        distances = _hamming_distances(rows, window, at, width, offspring, child)
        best = minimum(best, (distances << _DISTANCE) | places)
        places += 8 << _PLACE
    return least_lane(best)


@kernel
def restricted_tournaments(
    rows: Rows,
    keys: Keys,
    offspring: Rows,
    offspring_keys: Keys,
    window_size: int,
    seed: Seed,
    generation: int,
    window: Indices,
    board: IntegerMatrix,
    thread: int,
) -> None:
    """Each thread searches its part of every window. `rows` and `keys` end in a spare that takes the losers."""
    population, words = len(rows) - 1, rows.shape[1]
    stream = stream_for(seed, generation, REPLACEMENT)
    start, stop = share(window_size, 16, board, thread)
    count = stop - start
    for child in range(len(offspring)):
        draw_indices(stream, child * ((window_size + 1) // 2) + start // 2, count, population, window)
        for place in range(count, (count + 7) & -8):
            window[place] = window[0]
        # A constant width lets the compiler make a loop for each.
        if words == 1:
            standing = _nearest(rows, window, count, 1, offspring, child)
        elif words == 2:
            standing = _nearest(rows, window, count, 2, offspring, child)
        elif words == 4:
            standing = _nearest(rows, window, count, 4, offspring, child)
        else:
            standing = _nearest(rows, window, count, 8, offspring, child)
        standing += (start << _PLACE) + window[(standing >> _PLACE) & 0xFFFF]
        if len(board) > 1:
            board[thread, MESSAGE] = standing
            meet(board, thread)
            for other in range(len(board)):
                standing = min(standing, board[other, MESSAGE])
        if thread == 0:
            nearest = standing & ((1 << _PLACE) - 1)
            wins = is_better(offspring_keys, child, keys, nearest)
            place = population + ((nearest - population) & -np.int64(wins))
            copy_row(offspring, child, rows, place)
            for word in range(keys.shape[1]):
                store(
                    keys, place * keys.shape[1] + word, load(offspring_keys, child * keys.shape[1] + word, 1)
                )
        meet(board, thread)


@kernel
def replace_members(rows: Rows, keys: Keys, offspring: Rows, offspring_keys: Keys, members: Indices) -> None:
    for child in range(len(offspring)):
        copy_row(offspring, child, rows, np.int64(members[child]))
        for word in range(keys.shape[1]):
            keys[members[child], word] = offspring_keys[child, word]
