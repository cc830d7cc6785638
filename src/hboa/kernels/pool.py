"""Where a search keeps its leaves. Kernels cannot allocate, so they take from arrays until one is full.

Each thread owns a part of every array, and some of the variables.
"""

from typing import NamedTuple

import numpy as np

from hboa.kernels.counting import Counts
from hboa.kernels.jit import inline
from hboa.kernels.layout import Indices, IntegerMatrix, Integers, WordMatrix

NONE = -1
# A leaf's record. Its solutions are counted, and may be listed, by the value of its variable.
ZEROS, ONES, FIRST_ZERO, FIRST_ONE, ROOM, TREE, NUMBER, NEXT, PREVIOUS, CHOICE, PRIORITY = range(11)
RECORD_WIDTH = 11
# A thread's line of `usage`: for each kind of space the next unused place, then at + END its end,
# and at + FREE the first that was given back.
RECORDS, ROOMS, LISTED, STEPS, END, FREE, FULL = 0, 1, 2, 3, 4, 8, 12
USAGE_WIDTH = 16


class Leaves(NamedTuple):
    """A large leaf has a room, with a mask of its solutions and their counts. A small one only lists them."""

    records: IntegerMatrix
    masks: WordMatrix  # by room. The first rooms are the threads' scratch
    counts: Counts  # line 2 * room + value of the leaf's variable
    listed: Indices
    steps: IntegerMatrix
    usage: IntegerMatrix
    small: int  # the most solutions in a small leaf
    first: Integers  # by variable: a leaf, from which NEXT leads to the others
    step_count: Integers  # by variable
    owner: Integers  # by variable


@inline
def has_room(leaves: Leaves, variable: int, splits: int) -> bool:
    usage = leaves.usage[np.uint64(leaves.owner[variable])]
    for kind in (RECORDS, ROOMS, STEPS):
        usage[FULL] |= usage[kind] + splits > usage[kind + END]
    usage[FULL] |= usage[LISTED] + 2 * leaves.small + 16 > usage[LISTED + END]
    return not usage[FULL]


@inline
def is_full(leaves: Leaves) -> bool:
    full = 0
    for thread in range(len(leaves.usage)):
        full |= leaves.usage[thread, FULL]
    return full != 0


@inline
def take(leaves: Leaves, variable: int, kind: int, count: int) -> int:
    owner = np.uint64(leaves.owner[variable])
    leaves.usage[owner, kind] += count
    return leaves.usage[owner, kind] - count


@inline
def new_room(leaves: Leaves, variable: int) -> int:
    owner = np.uint64(leaves.owner[variable])
    room = leaves.usage[owner, ROOMS + FREE]
    if room == NONE:
        return take(leaves, variable, ROOMS, 1)
    leaves.usage[owner, ROOMS + FREE] = np.int64(leaves.masks[room, 0])
    return room


@inline
def vacate(leaves: Leaves, variable: int, leaf: int) -> None:
    owner, room = np.uint64(leaves.owner[variable]), leaves.records[leaf, ROOM]
    if room != NONE:
        leaves.masks[room, 0] = leaves.usage[owner, ROOMS + FREE]
        leaves.usage[owner, ROOMS + FREE], leaves.records[leaf, ROOM] = room, NONE


@inline
def _link(leaves: Leaves, variable: int, before: int, after: int) -> None:
    if before == NONE:
        leaves.first[variable] = after
    else:
        leaves.records[np.uint64(before), NEXT] = after
    if after != NONE:
        leaves.records[np.uint64(after), PREVIOUS] = before


@inline
def following(leaves: Leaves, variable: int, before: int) -> int:
    return leaves.first[variable] if before == NONE else leaves.records[before, NEXT]


@inline
def new_leaf(leaves: Leaves, variable: int, before: int, number: int) -> int:
    owner = np.uint64(leaves.owner[variable])
    leaf = leaves.usage[owner, RECORDS + FREE]
    if leaf == NONE:
        leaf = take(leaves, variable, RECORDS, 1)
    else:
        leaves.usage[owner, RECORDS + FREE] = leaves.records[leaf, NEXT]
    _link(leaves, variable, leaf, following(leaves, variable, before))
    _link(leaves, variable, before, leaf)
    leaves.records[leaf, TREE], leaves.records[leaf, NUMBER], leaves.records[leaf, ROOM] = (
        variable,
        number,
        NONE,
    )
    return leaf


@inline
def release(leaves: Leaves, variable: int, leaf: int) -> None:
    """Forget a leaf that will not change again."""
    records, owner = leaves.records, np.uint64(leaves.owner[variable])
    vacate(leaves, variable, leaf)
    _link(leaves, variable, records[leaf, PREVIOUS], records[leaf, NEXT])
    records[leaf, NEXT], records[leaf, PRIORITY] = leaves.usage[owner, RECORDS + FREE], 0
    leaves.usage[owner, RECORDS + FREE] = leaf
