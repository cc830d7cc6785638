"""Counting, for every variable at once, its ones among some of the selected solutions.

Solutions come as a mask with one bit each, or as a list of `starts`: their rows' numbers times `row_width`.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import BLOCK_WORDS, Columns, Indices, Rows, WordMatrix, Words
from hboa.kernels.rows import load_rows, row_width
from hboa.kernels.vectors import (
    as_32_bits,
    compress,
    fold,
    lane_numbers,
    load,
    lowest_one,
    nonzero_lanes,
    popcount,
    splat,
    spread_bits,
    store,
    sum_of_lanes,
    word_at,
)

Counts = Annotated[np.ndarray, "u4[:, ::1]"]  # a line has 64 counts for each word of a solution
COUNTER_BITS = 32
_FEW = 48


class Counter(NamedTuple):
    """The selected solutions, and one thread's room to count them."""

    rows: Rows  # the last is all zeros
    columns: Columns
    row_limit: int  # adding rows is the faster way for up to this many
    masks: WordMatrix  # two, for the two values of a variable
    starts: Indices
    planes: Words


@subroutine
def _count_by_columns(columns: Columns, masks: WordMatrix, mask: int, counts: Counts, line: int) -> None:
    size, words = columns.shape
    for variable in range(0, size, 2):  # two at a time, to share the sum over lanes
        other = min(variable + 1, size - 1)
        low = high = splat(0, BLOCK_WORDS)
        for word in range(0, words, BLOCK_WORDS):
            marked = load(masks, mask * words + word, BLOCK_WORDS)
            low += popcount(marked & load(columns, variable * words + word, BLOCK_WORDS))
            high += popcount(marked & load(columns, other * words + word, BLOCK_WORDS))
        both = sum_of_lanes(fold(low) + (fold(high) << 32))
        counts[line, variable], counts[line, other] = both & 0xFFFFFFFF, both >> 32


@inline
def _take_lowest(words: Any, first_word: int, width: int, starts: Indices, count: int) -> tuple[Any, int]:
    """List the lowest solution of each of sixteen words, and return what is left of them."""
    chosen, below = nonzero_lanes(words), words - 1
    solutions = ((as_32_bits(lane_numbers(16)) + first_word) << 6) + as_32_bits(popcount(~words & below))
    store(starts, count, compress(solutions << lowest_one(width), chosen))
    return words & below, count + popcount(chosen)


@subroutine
def list_marked(masks: WordMatrix, mask: int, width: int, starts: Indices) -> None:
    """In no particular order."""
    count = 0
    for word in range(0, masks.shape[1], 32):
        low, high = (
            load(masks, mask * masks.shape[1] + word, 16),
            load(masks, mask * masks.shape[1] + word + 16, 16),
        )
        while nonzero_lanes(low | high):
            low, count = _take_lowest(low, word, width, starts, count)
            high, count = _take_lowest(high, word + 16, width, starts, count)


@inline
def _full_adder(a: Any, b: Any, c: Any) -> Any:
    return a ^ b ^ c, (a & b) | (c & (a | b))


@inline
def _add_two(ones: Any, rows: Rows, starts: Indices, at: int, width: int, offset: int) -> Any:
    first = load_rows(rows, starts, at, 1, width, offset)
    return _full_adder(ones, first, load_rows(rows, starts, at + 8 // width, 1, width, offset))


@inline
def _add_four(ones: Any, twos: Any, rows: Rows, starts: Indices, at: int, width: int, offset: int) -> Any:
    ones, first = _add_two(ones, rows, starts, at, width, offset)
    ones, second = _add_two(ones, rows, starts, at + 16 // width, width, offset)
    twos, carry = _full_adder(twos, first, second)
    return ones, twos, carry


@inline
def _add_rows(
    rows: Rows, starts: Indices, count: int, width: int, offset: int, planes: Words, depth: int
) -> None:
    """Sum the rows in binary counters, one per bit of a vector, with one plane per binary digit."""
    ones = twos = fours = eights = sixteens = carried = splat(0, 8)
    for level in range(5, depth):
        store(planes, 8 * level, ones)
    for at in range(0, count, 64 // width):
        ones, twos, first = _add_four(ones, twos, rows, starts, at, width, offset)
        ones, twos, second = _add_four(ones, twos, rows, starts, at + 32 // width, width, offset)
        fours, carry = _full_adder(fours, first, second)
        eights, carry = eights ^ carry, eights & carry
        sixteens, carry = sixteens ^ carry, sixteens & carry
        carried |= carry  # a counter overflows at most once in four turns
        if (at + 64 // width) & (256 // width - 1) == 0 or at + 64 // width >= count:
            for level in range(5, depth):
                plane = load(planes, 8 * level, 8)
                store(planes, 8 * level, plane ^ carried)
                carried &= plane
    store(planes, 0, ones)
    store(planes, 8, twos)
    store(planes, 16, fours)
    store(planes, 24, eights)
    store(planes, 32, sixteens)


@inline
def _count_many(
    rows: Rows, starts: Indices, count: int, width: int, planes: Words, counts: Counts, line: int
) -> None:
    store(starts, count, as_32_bits(splat((len(rows) - 1) * width, 64)))
    depth = 3
    while (count * width + 7) >> (3 + depth):
        depth += 1
    words = counts.shape[1] >> 6
    for offset in range(0, words, 8):
        _add_rows(rows, starts, count, width, offset, planes, depth)
        for word in range(min(width, words - offset)):
            total = as_32_bits(splat(0, 64))
            for low in range(0, depth, 8):
                for lane in range(word, 8, width):
                    byte = spread_bits(np.uint64(0))
                    for level in range(min(depth, low + 8) - 1, low - 1, -1):
                        byte = byte + byte + spread_bits(word_at(planes, 8 * level + lane))
                    total += as_32_bits(byte) << low
            store(counts, 64 * (line * words + offset + word), total)


@inline
def _count_few(rows: Rows, starts: Indices, count: int, width: int, counts: Counts, line: int) -> None:
    """Add the rows' bits straight into byte lanes, up to four words at a time."""
    words = counts.shape[1] >> 6
    for word in range(0, words, 4):
        first = second = third = fourth = spread_bits(np.uint64(0))
        for i in range(count):
            at = np.int64(starts[i]) * (rows.shape[1] >> 3 if width == 8 else 1) + word
            first += spread_bits(word_at(rows, at))
            if width > 1:
                second += spread_bits(word_at(rows, at + 1))
            if width > 2:
                third += spread_bits(word_at(rows, at + 2))
                fourth += spread_bits(word_at(rows, at + 3))
        at = 64 * (line * words + word)
        store(counts, at, as_32_bits(first))
        if width > 1 and word + 1 < words:
            store(counts, at + 64, as_32_bits(second))
        if width > 2 and word + 2 < words:
            store(counts, at + 128, as_32_bits(third))
        if width > 2 and word + 3 < words:
            store(counts, at + 192, as_32_bits(fourth))


@inline
def _count(
    rows: Rows, starts: Indices, count: int, width: int, planes: Words, counts: Counts, line: int
) -> None:
    if count <= _FEW:
        _count_few(rows, starts, count, width, counts, line)
    else:
        _count_many(rows, starts, count, width, planes, counts, line)


@subroutine
def count_listed(rows: Rows, starts: Indices, count: int, planes: Words, counts: Counts, line: int) -> None:
    """A constant width lets the compiler make a loop for each."""
    if rows.shape[1] == 1:
        _count(rows, starts, count, 1, planes, counts, line)
    elif rows.shape[1] == 2:
        _count(rows, starts, count, 2, planes, counts, line)
    elif rows.shape[1] == 4:
        _count(rows, starts, count, 4, planes, counts, line)
    else:
        _count(rows, starts, count, 8, planes, counts, line)


@inline
def count_marked(counter: Counter, mask: int, marked: int, counts: Counts, line: int) -> None:
    """Count the solutions of one of the counter's masks, which are `marked` in number."""
    if marked > counter.row_limit:
        _count_by_columns(counter.columns, counter.masks, mask, counts, line)
        return
    if marked:
        list_marked(counter.masks, mask, row_width(counter.rows), counter.starts)
    count_listed(counter.rows, counter.starts, marked, counter.planes, counts, line)
