"""Splitting and merging the leaves of a model under construction.

A leaf's counts say, for both values of its own variable, how many of its solutions have a 1 in every other
variable. That is all that the gain of any split needs.
"""

import numpy as np

from hboa.kernels.counting import Counter, Counts, count_listed, count_marked, list_marked
from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import Indices, IntegerMatrix, Words
from hboa.kernels.pool import (
    FIRST_ZERO,
    LISTED,
    NONE,
    NUMBER,
    ONES,
    ROOM,
    STEPS,
    ZEROS,
    Leaves,
    new_leaf,
    new_room,
    release,
    take,
    vacate,
)
from hboa.kernels.rows import row_width
from hboa.kernels.sampling import ABSORBED, LEAF, MERGE, PARENT, VARIABLE
from hboa.kernels.scores import Score, leaf_score
from hboa.kernels.vectors import load, store, word_at


@inline
def _record_step(leaves: Leaves, variable: int, leaf: int, parent: int, absorbed: int) -> int:
    step = leaves.steps[np.uint64(take(leaves, variable, STEPS, 1))]
    step[VARIABLE], step[LEAF], step[PARENT], step[ABSORBED] = (
        variable,
        leaves.records[leaf, NUMBER],
        parent,
        absorbed,
    )
    leaves.step_count[variable] += 1
    return leaves.step_count[variable]


@inline
def _share_counts(counts: Counts, known: int, whole: int, part: int, rest: int) -> None:
    """Copy line `known` to line `part`, and give line `rest` what that leaves of line `whole`."""
    width = counts.shape[1]
    for at in range(0, width, 64):
        counted = load(counts, known * width + at, 64)
        remainder = load(counts, whole * width + at, 64) - counted
        store(counts, part * width + at, counted)
        store(counts, rest * width + at, remainder)


@inline
def _copy(source: Indices, start: int, target: Indices, place: int, count: int) -> None:
    """Writes in groups of 16."""
    for at in range(0, count, 16):
        store(target, place + at, load(source, start + at, 16))


@subroutine
def plant(leaves: Leaves, counter: Counter, variable: int, present: Words, totals: Counts) -> None:
    """A variable's first leaf. `totals` has every variable's ones among all the selected solutions."""
    leaf, room = new_leaf(leaves, variable, NONE, 0), new_room(leaves, variable)
    record, scratch = leaves.records[leaf], 2 * leaves.owner[variable]
    record[ROOM], record[ONES] = room, totals[0, variable]
    record[ZEROS] = len(counter.rows) - 1 - record[ONES]
    leaves.step_count[variable] = 0
    rarer, words, width = np.int64(record[ONES] < record[ZEROS]), len(present), totals.shape[1]
    for word in range(0, words, 8):
        mask = load(present, word, 8)
        store(leaves.masks, room * words + word, mask)
        store(counter.masks, word, mask & (load(counter.columns, variable * words + word, 8) ^ (rarer - 1)))
    count_marked(counter, np.int64(0), record[rarer], leaves.counts, scratch)
    for at in range(0, width, 64):
        store(leaves.counts, 2 * room * width + at, load(totals, at, 64))
    _share_counts(leaves.counts, scratch, 2 * room, 2 * room + rarer, 2 * room + 1 - rarer)


@inline
def _split_large(leaves: Leaves, counter: Counter, variable: int, leaf: int, new: int, parent: int) -> None:
    """For each value of the variable only the smaller side is counted. The other follows by subtraction."""
    records, masks, columns = leaves.records, leaves.masks, counter.columns
    room, next_door = records[leaf, ROOM], new_room(leaves, variable)
    records[new, ROOM] = next_door
    for value in range(2):
        records[new, value] = leaves.counts[2 * room + value, parent]
        records[leaf, value] -= records[new, value]
    # All ones where the smaller side is the one that stays.
    zeros_stay = -np.int64(records[leaf, ZEROS] <= records[new, ZEROS])
    ones_stay = -np.int64(records[leaf, ONES] <= records[new, ONES])
    words = masks.shape[1]
    for word in range(0, words, 8):
        mask, own = load(masks, room * words + word, 8), load(columns, variable * words + word, 8)
        moves = load(columns, parent * words + word, 8)
        store(masks, room * words + word, mask & ~moves)
        store(masks, next_door * words + word, mask & moves)
        store(counter.masks, word, mask & ~own & (moves ^ zeros_stay))
        store(counter.masks, words + word, mask & own & (moves ^ ones_stay))
    scratch = 2 * leaves.owner[variable]
    for value in range(2):
        count_marked(counter, value, min(records[leaf, value], records[new, value]), leaves.counts, scratch)
        swap = (room ^ next_door) & (ones_stay if value else zeros_stay)
        smaller, larger = next_door ^ swap, room ^ swap
        _share_counts(leaves.counts, scratch, 2 * room + value, 2 * smaller + value, 2 * larger + value)


@inline
def _split_small(leaves: Leaves, counter: Counter, leaf: int, new: int, parent: int) -> None:
    records, listed, aside = leaves.records, leaves.listed, counter.starts
    shift, word = np.uint64(parent & 63), parent >> 6
    stride = max(1, counter.rows.shape[1] >> 3)
    for value in range(2):
        first, count = np.uint64(records[leaf, FIRST_ZERO + value]), np.uint64(records[leaf, value])
        moved = np.uint64(0)
        for i in range(count):
            start = listed[first + i]
            listed[first + i - moved] = aside[moved] = start
            moved += (word_at(counter.rows, start * stride + word) >> shift) & np.uint64(1)
        for i in range(moved):
            listed[first + count - moved + i] = aside[i]
        records[leaf, value], records[new, value] = count - moved, moved
        records[new, FIRST_ZERO + value] = first + count - moved


@inline
def split(leaves: Leaves, counter: Counter, variable: int, leaf: int, parent: int) -> int:
    """Move a leaf's solutions that have a 1 in `parent` to a new leaf, and return it."""
    new = new_leaf(leaves, variable, leaf, _record_step(leaves, variable, leaf, parent, NONE))
    if leaves.records[leaf, ROOM] == NONE:
        _split_small(leaves, counter, leaf, new, parent)
    else:
        _split_large(leaves, counter, variable, leaf, new, parent)
    return new


@inline
def shrink(leaves: Leaves, counter: Counter, variable: int, leaf: int) -> None:
    """If a leaf has become small, trade its room for lists."""
    record, words = leaves.records[leaf], leaves.masks.shape[1]
    if record[ROOM] == NONE or record[ZEROS] + record[ONES] > leaves.small:
        return
    for value in range(2):
        for word in range(0, words, 8):
            own = load(counter.columns, variable * words + word, 8) ^ (value - 1)
            store(counter.masks, word, load(leaves.masks, record[ROOM] * words + word, 8) & own)
        list_marked(counter.masks, np.int64(0), row_width(counter.rows), counter.starts)
        record[FIRST_ZERO + value] = take(leaves, variable, LISTED, record[value])
        _copy(counter.starts, 0, leaves.listed, record[FIRST_ZERO + value], record[value])
    vacate(leaves, variable, leaf)


@inline
def counted_room(leaves: Leaves, counter: Counter, variable: int, leaf: int) -> int:
    """The room with a leaf's counts. A small leaf's are made anew, and last until the next call."""
    record, scratch = leaves.records[np.uint64(leaf)], leaves.owner[variable]
    if record[ROOM] != NONE:
        return record[ROOM]
    for value in range(2):
        _copy(leaves.listed, record[FIRST_ZERO + value], counter.starts, 0, record[value])
        count_listed(
            counter.rows, counter.starts, record[value], counter.planes, leaves.counts, 2 * scratch + value
        )
    return scratch


@subroutine
def merge(leaves: Leaves, variable: int, leaf: int, absorbed: int) -> None:
    """Both leaves must have rooms."""
    _record_step(leaves, variable, leaf, MERGE, leaves.records[absorbed, NUMBER])
    room, other = leaves.records[leaf, ROOM], leaves.records[absorbed, ROOM]
    for value in range(2):
        leaves.records[leaf, value] += leaves.records[absorbed, value]
        for candidate in range(leaves.counts.shape[1]):
            leaves.counts[2 * room + value, candidate] += leaves.counts[2 * other + value, candidate]
    for word in range(leaves.masks.shape[1]):
        leaves.masks[room, word] |= leaves.masks[other, word]
    release(leaves, variable, absorbed)


@inline
def merge_gain(records: IntegerMatrix, score: Score, one: int, other: int) -> int:
    zeros, ones = records[one, ZEROS], records[one, ONES]
    other_zeros, other_ones = records[other, ZEROS], records[other, ONES]
    apart = leaf_score(score, zeros, ones) + leaf_score(score, other_zeros, other_ones)
    return leaf_score(score, zeros + other_zeros, ones + other_ones) - apart + score.leaf_cost
