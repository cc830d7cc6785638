"""Lists of solutions or of places: making one from a mask, copying it and dividing it."""

from typing import Any

import numpy as np

from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import Indices, Rows, WordMatrix
from hboa.kernels.vectors import (
    as_32_bits,
    compress,
    lane_numbers,
    load,
    nonzero_lanes,
    popcount,
    store,
    word_at,
)


@inline
def _take_lowest(words: Any, first_word: int, factor: int, listed: Indices, count: int) -> tuple[Any, int]:
    """List the lowest one of each of sixteen words, and return what is left of them."""
    chosen, below = nonzero_lanes(words), words - 1
    positions = ((as_32_bits(lane_numbers(16)) + first_word) << 6) + as_32_bits(popcount(~words & below))
    store(listed, count, compress(positions * factor, chosen))
    return words & below, count + popcount(chosen)


@subroutine
def list_marked(
    masks: WordMatrix, mask: int, first: int, stop: int, factor: int, listed: Indices, count: int
) -> int:
    """Append the position, times `factor`, of each one in a span of words. Return the list's new length."""
    words = masks.shape[1]
    for word in range(first, stop, 32):
        low, high = load(masks, mask * words + word, 16), load(masks, mask * words + word + 16, 16)
        while nonzero_lanes(low | high):
            low, count = _take_lowest(low, word, factor, listed, count)
            high, count = _take_lowest(high, word + 16, factor, listed, count)
    return count


@inline
def copy_list(source: Indices, start: int, target: Indices, place: int, count: int) -> None:
    """Writes in groups of 16."""
    for at in range(0, count, 16):
        store(target, place + at, load(source, start + at, 16))


@subroutine
def divide_list(rows: Rows, bit: int, starts: Indices, count: int, target: Indices, first: int) -> int:
    """Write the starts of the rows that have a 0 in this bit, then the others. Return how many have a 0."""
    word, shift = bit >> 6, np.uint64(bit & 63)
    ones = np.uint64(0)
    for i in range(count):
        start = starts[np.uint64(i)]
        # It is written at both ends of the gap, and a later one overwrites the wrong copy.
        target[np.uint64(first + i) - ones] = target[np.uint64(first + count - 1) - ones] = start
        ones += (word_at(rows, start + word) >> shift) & np.uint64(1)
    return int(count - np.int64(ones))
