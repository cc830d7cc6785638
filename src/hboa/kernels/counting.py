"""Counting, for every variable at once, its ones among the solutions that a mask marks."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from hboa.kernels.crew import MESSAGE, meet, share
from hboa.kernels.jit import inline, kernel, subroutine
from hboa.kernels.layout import BLOCK_WORDS, Columns, Indices, IntegerMatrix, Rows, WordMatrix, Words
from hboa.kernels.rows import load_rows
from hboa.kernels.vectors import (
    as_32_bits,
    compress,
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

Counts = Annotated[np.ndarray, "u4[:, ::1]"]
COUNTER_BITS = 32
_FEW = 48
_DISMISSED = -1


class Counter(NamedTuple):
    """The selected solutions, and room to count them. The fields from `ones` on have a line per thread."""

    rows: Rows  # the last is all zeros
    columns: Columns
    words: int  # of a column that hold solutions, rounded up to whole vectors
    masks: WordMatrix  # two, for the two values of a variable
    board: IntegerMatrix
    row_limit: int  # adding rows is the faster way for up to this many
    ones: Counts
    members: Counts
    pending: WordMatrix
    planes: WordMatrix


@inline
def _count_by_columns(counter: Counter, mask: int, thread: int) -> None:
    start, stop = share(counter.words, BLOCK_WORDS, counter.board, thread)
    size, words = counter.columns.shape
    for variable in range(size):
        total = splat(0, BLOCK_WORDS)
        for word in range(start, stop, BLOCK_WORDS):
            column = load(counter.columns, variable * words + word, BLOCK_WORDS)
            total += popcount(column & load(counter.masks, mask * words + word, BLOCK_WORDS))
        counter.ones[thread, variable] = sum_of_lanes(total)


@inline
def _keep_nonzero(words: Any, bases: Any, pending: Words, at: int) -> int:
    chosen = nonzero_lanes(words)
    store(pending, at, compress(words, chosen))
    store(pending, (len(pending) >> 1) + at, compress(bases, chosen))
    return at + popcount(chosen)


@inline
def _list_members(
    masks: WordMatrix, mask: int, start: int, stop: int, pending: Words, starts: Indices, width: int
) -> int:
    """List the marked solutions, times `width`. Each pass takes the lowest from every word that has any left."""
    left = 0
    for word in range(start, stop, 8):
        left = _keep_nonzero(
            load(masks, mask * masks.shape[1] + word, 8), lane_numbers(8) + word, pending, left
        )
    count = 0
    while left:
        store(pending, left, splat(0, 8))
        kept = 0
        for at in range(0, left, 8):
            words, bases = load(pending, at, 8), load(pending, (len(pending) >> 1) + at, 8)
            store(starts, count + at, as_32_bits((bases << 6) + popcount(~words & (words - 1))) * width)
            kept = _keep_nonzero(words & (words - 1), bases, pending, kept)
        count += left
        left = kept
    return count


@inline
def _full_adder(a: Any, b: Any, c: Any) -> Any:
    return a ^ b ^ c, (a & b) | (c & (a | b))


@inline
def _add_two(ones: Any, rows: Rows, members: Indices, at: int, width: int, offset: int) -> Any:
    first = load_rows(rows, members, at, 1, width, offset)
    return _full_adder(ones, first, load_rows(rows, members, at + 8 // width, 1, width, offset))


@inline
def _add_four(ones: Any, twos: Any, rows: Rows, members: Indices, at: int, width: int, offset: int) -> Any:
    ones, first = _add_two(ones, rows, members, at, width, offset)
    ones, second = _add_two(ones, rows, members, at + 16 // width, width, offset)
    twos, carry = _full_adder(twos, first, second)
    return ones, twos, carry


@inline
def _add_rows(
    rows: Rows, members: Indices, count: int, width: int, offset: int, planes: Words, depth: int
) -> None:
    """Sum the members' rows in binary counters, one per bit of a vector, with one plane per binary digit."""
    ones = twos = fours = splat(0, 8)
    for level in range(3, depth):
        store(planes, 8 * level, ones)
    for at in range(0, count, 64 // width):
        ones, twos, first = _add_four(ones, twos, rows, members, at, width, offset)
        ones, twos, second = _add_four(ones, twos, rows, members, at + 32 // width, width, offset)
        fours, carry = _full_adder(fours, first, second)
        for level in range(3, depth):
            plane = load(planes, 8 * level, 8)
            store(planes, 8 * level, plane ^ carry)
            carry &= plane
    store(planes, 0, ones)
    store(planes, 8, twos)
    store(planes, 16, fours)


@inline
def _count_few(counter: Counter, mask: int, start: int, stop: int, width: int, thread: int) -> None:
    """Add the rows' bits straight into byte lanes, a few words at a time."""
    rows, step, first_word = counter.rows, min(width, 4), mask * counter.masks.shape[1]
    occupied, count = counter.members[thread], 0
    for at in range(start, stop, 16):
        chosen = nonzero_lanes(load(counter.masks, first_word + at, 16))
        store(occupied, count, compress(as_32_bits(lane_numbers(16)) + at, chosen))
        count += popcount(chosen)
    for word in range(0, rows.shape[1], step):
        first = second = third = fourth = spread_bits(np.uint64(0))
        for i in range(count):
            left = word_at(counter.masks, first_word + occupied[i])
            while left:
                at = (64 * np.int64(occupied[i]) + lowest_one(left)) * (rows.shape[1] if width == 8 else width) + word
                left &= left - np.uint64(1)
                first += spread_bits(word_at(rows, at))
                if step > 1:
                    second += spread_bits(word_at(rows, at + 1))
                if step > 2:
                    third += spread_bits(word_at(rows, at + 2))
                    fourth += spread_bits(word_at(rows, at + 3))
        at = thread * counter.ones.shape[1] + 64 * word
        store(counter.ones, at, as_32_bits(first))
        if step > 1:
            store(counter.ones, at + 64, as_32_bits(second))
        if step > 2:
            store(counter.ones, at + 128, as_32_bits(third))
            store(counter.ones, at + 192, as_32_bits(fourth))


@inline
def _count_many(counter: Counter, mask: int, start: int, stop: int, width: int, thread: int) -> None:
    rows, planes, starts = counter.rows, counter.planes[thread], counter.members[thread]
    count = _list_members(counter.masks, mask, start, stop, counter.pending[thread], starts, width)
    store(starts, count, as_32_bits(splat((len(rows) - 1) * width, 64)))
    depth = 3
    while (count * width + 7) >> (3 + depth):
        depth += 1
    for offset in range(0, rows.shape[1], 8):
        _add_rows(rows, starts, count, width, offset, planes, depth)
        for word in range(width):
            total = as_32_bits(splat(0, 64))
            for lane in range(word, 8, width):
                for low in range(0, depth, 8):
                    byte = spread_bits(np.uint64(0))
                    for level in range(min(depth, low + 8) - 1, low - 1, -1):
                        byte = byte + byte + spread_bits(word_at(planes, 8 * level + lane))
                    total += as_32_bits(byte) << low
            store(counter.ones, thread * counter.ones.shape[1] + 64 * (offset + word), total)


@inline
def _count_by_rows(counter: Counter, mask: int, marked: int, width: int, thread: int) -> None:
    start, stop = share(counter.words if marked else 0, BLOCK_WORDS, counter.board, thread)
    if marked <= _FEW:
        _count_few(counter, mask, start, stop, width, thread)
    else:
        _count_many(counter, mask, start, stop, width, thread)


@subroutine
def _count_share(counter: Counter, mask: int, marked: int, thread: int) -> None:
    words = counter.rows.shape[1]
    if marked > counter.row_limit:
        _count_by_columns(counter, mask, thread)
    elif words == 1:  # a constant width lets the compiler make a loop for each
        _count_by_rows(counter, mask, marked, 1, thread)
    elif words == 2:
        _count_by_rows(counter, mask, marked, 2, thread)
    elif words == 4:
        _count_by_rows(counter, mask, marked, 4, thread)
    else:
        _count_by_rows(counter, mask, marked, 8, thread)


@inline
def count_ones(counter: Counter, mask: int, marked: int) -> None:
    """Count the `marked` solutions of one of the masks into `counter.ones[0]`, with any assistants' help."""
    counter.board[0, MESSAGE], counter.board[0, MESSAGE + 1] = mask, marked
    meet(counter.board, 0)
    _count_share(counter, mask, marked, np.int64(0))
    meet(counter.board, 0)
    width = counter.ones.shape[1]
    for thread in range(1, len(counter.board)):
        for at in range(0, width, 64):
            store(counter.ones, at, load(counter.ones, at, 64) + load(counter.ones, thread * width + at, 64))


@kernel
def dismiss_assistants(counter: Counter) -> None:
    counter.board[0, MESSAGE] = _DISMISSED
    meet(counter.board, 0)


@kernel
def assist(counter: Counter, thread: int) -> None:
    while True:
        meet(counter.board, thread)
        mask, marked = counter.board[0, MESSAGE], counter.board[0, MESSAGE + 1]
        if mask == _DISMISSED:
            return
        _count_share(counter, mask, marked, thread)
        meet(counter.board, thread)
