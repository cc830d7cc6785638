"""Splitting and merging the leaves of a model under construction.

A leaf's counts say, for both values of its own variable, how many of its solutions have a 1 in every other
variable. That is all that the gain of any split needs.
"""

import numpy as np

from hboa.kernels.counting import Counter, Counts, Lines, count_listed, count_marked, list_starts
from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import IntegerMatrix
from hboa.kernels.listing import copy_list, divide_list
from hboa.kernels.network import ABSORBED, LEAF, MERGE, PARENT, VARIABLE
from hboa.kernels.pool import (
    FIRST,
    NEW_ONES,
    NEW_ZEROS,
    NONE,
    NUMBER,
    ONE_PAIRS,
    ONES,
    ROOM,
    ROOMS,
    SHARERS,
    SHEET,
    SHEETS,
    STEPS,
    ZERO_PAIRS,
    ZEROS,
    Leaves,
    is_tiny,
    new_leaf,
    release,
    take,
    vacate,
)
from hboa.kernels.scores import Score, leaf_score, perfect_gain
from hboa.kernels.selected import USED
from hboa.kernels.vectors import as_8_bits, as_32_bits, load, splat, store


@inline
def _record_step(
    leaves: Leaves, variable: int, leaf: int, parent: int, absorbed: int, zeros: int, ones: int
) -> None:
    step = leaves.steps[np.uint64(take(leaves, variable, STEPS))]
    step[VARIABLE], step[LEAF] = variable, leaves.records[np.uint64(leaf), NUMBER]
    step[PARENT], step[ABSORBED], step[NEW_ZEROS], step[NEW_ONES] = parent, absorbed, zeros, ones
    leaves.step_count[variable] += 1


@subroutine
def plant(leaves: Leaves, counter: Counter, variable: int, totals: Counts) -> None:
    """A variable's first leaf. `totals` has every variable's ones among all the selected solutions."""
    leaf, room = new_leaf(leaves, variable, NONE, 0), take(leaves, variable, ROOMS)
    record = leaves.records[leaf]
    record[ROOM], record[ONES] = room, totals[0, counter.places.place[variable]]
    record[ZEROS] = len(counter.rows) - 1 - record[ONES]
    leaves.step_count[variable] = 0
    rarer, words, width = np.int64(record[ONES] < record[ZEROS]), leaves.masks.shape[1], totals.shape[1]
    for word in range(0, counter.extent[USED], 8):
        mask = load(counter.present, word, 8)
        store(leaves.masks, room * words + word, mask)
        store(counter.masks, word, mask & (load(counter.columns, variable * words + word, 8) ^ (rarer - 1)))
    for at in range(0, width, 64):
        store(leaves.counts, 2 * room * width + at, load(totals, at, 64))
    lines = Lines(2 * room + rarer, 2 * room, 2 * room + 1 - rarer, counter.places.reach[variable])
    count_marked(counter, np.int64(0), record[rarer], leaves.counts, lines)


@inline
def _smaller_side(records: IntegerMatrix, leaf: int, new: int, value: int, reach: int) -> tuple[int, Lines]:
    """Only the smaller side of a split is counted, for each value. The other follows by subtraction."""
    swap = (leaf ^ new) & -int(records[leaf, value] <= records[new, value])
    smaller, larger = np.uint64(new ^ swap), np.uint64(leaf ^ swap)
    part, whole, rest = records[smaller, ROOM], records[leaf, ROOM], records[larger, ROOM]
    return new ^ swap, Lines(2 * part + value, 2 * whole + value, 2 * rest + value, reach)


@inline
def _split_large(leaves: Leaves, counter: Counter, variable: int, leaf: int, new: int, parent: int) -> None:
    records, masks, columns = leaves.records, leaves.masks, counter.columns
    room, next_door = records[leaf, ROOM], take(leaves, variable, ROOMS)
    records[new, ROOM] = next_door
    for value in range(2):
        records[new, value] = leaves.counts[2 * room + value, counter.places.place[parent]]
        records[leaf, value] -= records[new, value]
    # All ones where the smaller side is the one that stays.
    zeros_stay = -np.int64(records[leaf, ZEROS] <= records[new, ZEROS])
    ones_stay = -np.int64(records[leaf, ONES] <= records[new, ONES])
    words = masks.shape[1]
    for word in range(0, counter.extent[USED], 8):
        mask, own = load(masks, room * words + word, 8), load(columns, variable * words + word, 8)
        moves = load(columns, parent * words + word, 8)
        store(masks, room * words + word, mask & ~moves)
        store(masks, next_door * words + word, mask & moves)
        store(counter.masks, word, mask & ~own & (moves ^ zeros_stay))
        store(counter.masks, words + word, mask & own & (moves ^ ones_stay))
    for value in range(2):
        smaller, lines = _smaller_side(records, leaf, new, value, counter.places.reach[variable])
        count_marked(counter, value, records[smaller, value], leaves.counts, lines)


@inline
def _divide_lists(leaves: Leaves, counter: Counter, leaf: int, new: int, place: int) -> None:
    records = leaves.records
    records[new, SHEET] = records[leaf, SHEET]
    listed = leaves.sheets[np.uint64(records[leaf, SHEET])]
    listed[SHARERS] += 1
    old, young = records[np.uint64(leaf)], records[np.uint64(new)]
    first, middle = old[FIRST], old[FIRST] + old[ZEROS] - old[ZERO_PAIRS]
    ends = (first + old[ZERO_PAIRS], middle, middle + old[ONE_PAIRS], middle + old[ONES] - old[ONE_PAIRS])
    moved = divide_list(counter.rows, place, listed, first, ends, counter.starts)
    young[ZERO_PAIRS], young[ONE_PAIRS], young[FIRST] = moved[0], moved[2] - moved[1], ends[3] - moved[3]
    young[ZEROS], young[ONES] = moved[1] + moved[0], moved[3] - moved[1] + young[ONE_PAIRS]
    for field in (ZEROS, ONES, ZERO_PAIRS, ONE_PAIRS):
        old[field] -= young[field]


@inline
def _count_small(
    leaves: Leaves, counter: Counter, leaf: int, value: int, in_bytes: bool, lines: Lines
) -> None:
    record = leaves.records[np.uint64(leaf)]
    listed, pairs = leaves.sheets[np.uint64(record[SHEET])], record[np.uint64(ZERO_PAIRS + value)]
    count = record[np.uint64(value)] - pairs
    copy_list(listed, record[FIRST] + value * (record[ZEROS] - record[ZERO_PAIRS]), counter.starts, 0, count)
    if in_bytes:
        count_listed(counter, pairs, count, leaves.tiny_counts, lines)
    else:
        count_listed(counter, pairs, count, leaves.counts, lines)


@inline
def _narrow(leaves: Leaves, leaf: int, reach: int) -> None:
    if is_tiny(leaves, leaf):
        room = leaves.records[np.uint64(leaf), ROOM]
        for line in range(2 * room, 2 * room + 2):
            for at in range(0, 64 * reach, 64):
                counts = load(leaves.counts, line * leaves.counts.shape[1] + at, 64)
                store(leaves.tiny_counts, line * leaves.tiny_counts.shape[1] + at, as_8_bits(counts))


@inline
def _may_split(records: IntegerMatrix, score: Score, leaf: int) -> bool:
    return perfect_gain(score, records[leaf, ZEROS], records[leaf, ONES]) + score.edge_cost > 0


@inline
def _split_small(
    leaves: Leaves, counter: Counter, score: Score, variable: int, leaf: int, new: int, parent: int
) -> None:
    records, in_bytes, reach = leaves.records, is_tiny(leaves, leaf), counter.places.reach[variable]
    _divide_lists(leaves, counter, leaf, new, counter.places.place[parent])
    if records[leaf, ROOM] != NONE and _may_split(records, score, leaf) | _may_split(records, score, new):
        records[new, ROOM] = take(leaves, variable, ROOMS)
        for value in range(2):
            smaller, lines = _smaller_side(records, leaf, new, value, reach)
            _count_small(leaves, counter, smaller, value, in_bytes, lines)
        if not in_bytes:
            _narrow(leaves, leaf, reach)
            _narrow(leaves, new, reach)
    else:
        vacate(leaves, variable, leaf)


@inline
def split(leaves: Leaves, counter: Counter, score: Score, variable: int, leaf: int, parent: int) -> int:
    """Move a leaf's solutions that have a 1 in `parent` to a new leaf, and return it."""
    new = new_leaf(leaves, variable, leaf, leaves.step_count[variable] + 1)
    if leaves.records[leaf, SHEET] != NONE:
        _split_small(leaves, counter, score, variable, leaf, new, parent)
    else:
        _split_large(leaves, counter, variable, leaf, new, parent)
    _record_step(leaves, variable, leaf, parent, NONE, leaves.records[new, ZEROS], leaves.records[new, ONES])
    return new


@inline
def shrink(leaves: Leaves, counter: Counter, variable: int, leaf: int) -> None:
    """If a leaf has become small, trade its mask for lists."""
    record, words = leaves.records[leaf], leaves.masks.shape[1]
    if record[SHEET] != NONE or record[ZEROS] + record[ONES] > leaves.small:
        return
    record[SHEET] = take(leaves, variable, SHEETS)
    listed = leaves.sheets[record[SHEET]]
    listed[SHARERS] = record[FIRST] = end = 1
    for value in range(2):
        for word in range(0, counter.extent[USED], 8):
            own = load(counter.columns, variable * words + word, 8) ^ (value - 1)
            store(counter.masks, word, load(leaves.masks, record[ROOM] * words + word, 8) & own)
        record[ZERO_PAIRS + value] = list_starts(counter, 0, listed, end)
        end += record[value] - record[ZERO_PAIRS + value]
    store(listed, end, as_32_bits(splat(0, 16)))
    _narrow(leaves, leaf, counter.places.reach[variable])


@inline
def set_aside(leaves: Leaves, variable: int, leaf: int) -> None:
    """Small leaves that wait are many, and soon counted again, so they give up their rooms."""
    if leaves.records[leaf, SHEET] != NONE:
        vacate(leaves, variable, leaf)


@inline
def count_anew(leaves: Leaves, counter: Counter, variable: int, leaf: int) -> None:
    """If a leaf has no counts."""
    record = leaves.records[np.uint64(leaf)]
    if record[ROOM] == NONE:
        record[ROOM] = take(leaves, variable, ROOMS)
        for value in range(2):
            lines = Lines(2 * record[ROOM] + value, NONE, NONE, counter.places.reach[variable])
            _count_small(leaves, counter, leaf, value, is_tiny(leaves, leaf), lines)


@subroutine
def merge(leaves: Leaves, variable: int, leaf: int, absorbed: int) -> None:
    """Both leaves must be large."""
    _record_step(leaves, variable, leaf, MERGE, leaves.records[absorbed, NUMBER], 0, 0)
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
