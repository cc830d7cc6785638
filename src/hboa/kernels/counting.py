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
    nonzero_lanes,
    popcount,
    splat,
    spread_bits,
    store,
    sum_of_lanes,
)

Counts = Annotated[np.ndarray, "u4[:, ::1]"]
COUNTER_BITS = 32
_DISMISSED = -1


class Counter(NamedTuple):
    """The selected solutions, and room to count them. The fields from `ones` on have a line per thread."""

    rows: Rows  # the last is all zeros
    columns: Columns
    mask: Words
    board: IntegerMatrix
    row_limit: int  # adding rows is the faster way for up to this many
    ones: Counts
    members: Counts
    pending: WordMatrix
    planes: WordMatrix


@inline
def _count_by_columns(columns: Columns, mask: Words, start: int, stop: int, ones: Indices) -> None:
    size, words = columns.shape
    for variable in range(size):
        total = splat(0, BLOCK_WORDS)
        for word in range(start, stop, BLOCK_WORDS):
            total += popcount(
                load(columns, variable * words + word, BLOCK_WORDS) & load(mask, word, BLOCK_WORDS)
            )
        ones[variable] = sum_of_lanes(total)


@inline
def _keep_nonzero(words: Any, bases: Any, pending: Words, at: int) -> int:
    chosen = nonzero_lanes(words)
    store(pending, at, compress(words, chosen))
    store(pending, len(pending) // 2 + at, compress(bases, chosen))
    return at + popcount(chosen)


@inline
def _list_members(mask: Words, start: int, stop: int, pending: Words, members: Indices) -> int:
    """The marked solutions, in any order: each pass takes the lowest one from every word that has any left."""
    left = 0
    for word in range(start, stop, 8):
        left = _keep_nonzero(load(mask, word, 8), (lane_numbers(8) + word) << 6, pending, left)
    count = 0
    while left:
        store(pending, left, splat(0, 8))
        kept = 0
        for at in range(0, left, 8):
            words, bases = load(pending, at, 8), load(pending, len(pending) // 2 + at, 8)
            store(members, count + at, as_32_bits(bases + popcount(~words & (words - 1))))
            kept = _keep_nonzero(words & (words - 1), bases, pending, kept)
        count += left
        left = kept
    return count


@inline
def _full_adder(a: Any, b: Any, c: Any) -> Any:
    return a ^ b ^ c, (a & b) | (c & (a | b))


@inline
def _add_two(ones: Any, rows: Rows, members: Indices, at: int, width: int, offset: int) -> Any:
    first = load_rows(rows, members, at, width, offset)
    return _full_adder(ones, first, load_rows(rows, members, at + 8 // width, width, offset))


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
def _count_by_rows(rows: Rows, members: Indices, count: int, planes: Words, ones: Indices) -> None:
    width = min(rows.shape[1], 8)
    for padding in range(64):
        members[count + padding] = len(rows) - 1
    depth = 3
    while (count * width + 7) >> (3 + depth):
        depth += 1
    ones[:] = 0
    for offset in range(0, rows.shape[1], 8):
        # A constant width lets the compiler make a loop for each.
        if width == 1:
            _add_rows(rows, members, count, 1, offset, planes, depth)
        elif width == 2:
            _add_rows(rows, members, count, 2, offset, planes, depth)
        elif width == 4:
            _add_rows(rows, members, count, 4, offset, planes, depth)
        else:
            _add_rows(rows, members, count, 8, offset, planes, depth)
        for lane in range(8):
            first = 64 * (offset + (lane & (width - 1)))
            if first >= len(ones):
                continue
            for low in range(0, depth, 8):
                byte = spread_bits(np.uint64(0))
                for level in range(min(depth, low + 8) - 1, low - 1, -1):
                    byte = byte + byte + spread_bits(planes[np.uint64(8 * level + lane)])
                store(ones, first, load(ones, first, 64) + (as_32_bits(byte) << low))


@subroutine
def _count_share(counter: Counter, marked: int, thread: int) -> None:
    start, stop = share(len(counter.mask), BLOCK_WORDS, counter.board, thread)
    if marked > counter.row_limit:
        _count_by_columns(counter.columns, counter.mask, start, stop, counter.ones[thread])
    else:
        members = counter.members[thread]
        count = _list_members(counter.mask, start, stop, counter.pending[thread], members)
        _count_by_rows(counter.rows, members, count, counter.planes[thread], counter.ones[thread])


@subroutine
def count_ones(counter: Counter, marked: int) -> None:
    """Count the `marked` solutions of `counter.mask` into `counter.ones[0]`, with any assistants' help."""
    if not marked:
        counter.ones[0] = 0
        return
    counter.board[0, MESSAGE] = marked
    meet(counter.board, 0)
    _count_share(counter, marked, 0)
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
        marked = counter.board[0, MESSAGE]
        if marked == _DISMISSED:
            return
        _count_share(counter, marked, thread)
        meet(counter.board, thread)
