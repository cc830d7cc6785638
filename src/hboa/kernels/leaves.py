"""The leaves of a model under construction: which selected solutions each holds, and their counts.

Each leaf knows, for both values of its own variable, how many of its solutions have a 1 in every other
variable. That is all that the gain of any split needs.
"""

from typing import NamedTuple

import numpy as np

from hboa.kernels.counting import Counter, Counts, count_ones
from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import BLOCK_WORDS, IntegerMatrix, Integers, WordMatrix, Words
from hboa.kernels.sampling import ABSORBED, LEAF, MERGE, PARENT, VARIABLE
from hboa.kernels.scores import Score, leaf_score
from hboa.kernels.vectors import load, store

NONE = -1
# The columns of a leaf's record. The first two count its solutions by the value of its variable.
ZEROS, ONES, NUMBER, NEXT, GAIN, CHOICE = range(6)
RECORD_WIDTH = 8
# The entries of `usage`.
UNUSED, FIRST_FREE, STEPS, FULL = range(4)


class Leaves(NamedTuple):
    records: IntegerMatrix
    masks: WordMatrix
    counts: Counts  # line 2 * leaf + value
    first: Integers  # by variable: its newest leaf, from which NEXT leads to the older ones
    step_count: Integers  # by variable
    steps: IntegerMatrix  # of all variables, in the order taken
    usage: Integers


@inline
def _new_leaf(leaves: Leaves, variable: int, number: int) -> int:
    leaf = leaves.usage[FIRST_FREE]
    if leaf == NONE:
        leaf = leaves.usage[UNUSED]
        leaves.usage[UNUSED] += 1
    else:
        leaves.usage[FIRST_FREE] = leaves.records[leaf, NEXT]
    leaves.records[leaf, NUMBER] = number
    leaves.records[leaf, NEXT] = leaves.first[variable]
    leaves.first[variable] = leaf
    return leaf


@inline
def release(leaves: Leaves, variable: int, leaf: int) -> None:
    """Forget a leaf's counts, and reuse their room."""
    records = leaves.records
    if leaves.first[variable] == leaf:
        leaves.first[variable] = records[leaf, NEXT]
    else:
        before = leaves.first[variable]
        while records[before, NEXT] != leaf:
            before = records[before, NEXT]
        records[before, NEXT] = records[leaf, NEXT]
    records[leaf, NEXT] = leaves.usage[FIRST_FREE]
    leaves.usage[FIRST_FREE] = leaf


@inline
def has_room(leaves: Leaves, splits: int) -> bool:
    usage = leaves.usage
    usage[FULL] |= usage[UNUSED] + splits > len(leaves.records) or usage[STEPS] + splits > len(leaves.steps)
    return not usage[FULL]


@inline
def _record_step(leaves: Leaves, variable: int, leaf: int, parent: int, absorbed: int) -> int:
    step = leaves.usage[STEPS]
    leaves.steps[step, VARIABLE] = variable
    leaves.steps[step, LEAF] = leaves.records[leaf, NUMBER]
    leaves.steps[step, PARENT] = parent
    leaves.steps[step, ABSORBED] = absorbed
    leaves.usage[STEPS] += 1
    leaves.step_count[variable] += 1
    return leaves.step_count[variable]


@inline
def _share_counts(counts: Counts, whole: int, counted: int, rest: int, part: Counts) -> None:
    """Give line `counted` the counts in `part`, and line `rest` what is left of line `whole`."""
    width = counts.shape[1]
    for at in range(0, width, 64):
        known = load(part, at, 64)
        remainder = load(counts, whole * width + at, 64) - known
        store(counts, counted * width + at, known)
        store(counts, rest * width + at, remainder)


@subroutine
def plant(
    leaves: Leaves, counter: Counter, variable: int, present: Words, totals: Counts, selected: int
) -> int:
    """A variable's first leaf. `totals` has every variable's ones among all the selected solutions."""
    leaf = _new_leaf(leaves, variable, 0)
    leaves.step_count[variable] = 0
    ones = np.int64(totals[0, variable])
    leaves.records[leaf, ZEROS], leaves.records[leaf, ONES] = selected - ones, ones
    rarer = np.int64(2 * ones < selected)
    words, width = len(present), totals.shape[1]
    for word in range(0, words, BLOCK_WORDS):
        mask = load(present, word, BLOCK_WORDS)
        store(leaves.masks, leaf * words + word, mask)
        store(
            counter.mask,
            word,
            mask & (load(counter.columns, variable * words + word, BLOCK_WORDS) ^ (rarer - 1)),
        )
    count_ones(counter, leaves.records[leaf, rarer])
    for at in range(0, width, 64):
        store(leaves.counts, 2 * leaf * width + at, load(totals, at, 64))
    _share_counts(leaves.counts, 2 * leaf, 2 * leaf + rarer, 2 * leaf + 1 - rarer, counter.ones)
    return leaf


@subroutine
def split(leaves: Leaves, counter: Counter, variable: int, leaf: int, parent: int) -> int:
    """Move a leaf's solutions that have a 1 in `parent` to a new leaf, and return it.

    For each value of the variable only the smaller side is counted. The other follows by subtraction.
    """
    new = _new_leaf(leaves, variable, _record_step(leaves, variable, leaf, parent, NONE))
    records, masks, columns = leaves.records, leaves.masks, counter.columns
    words = masks.shape[1]
    for value in range(2):
        moved = np.int64(leaves.counts[2 * leaf + value, parent])
        records[new, value] = moved
        records[leaf, value] -= moved
        side = np.int64(moved < records[leaf, value])
        counted, rest = (new, leaf) if side else (leaf, new)
        if records[counted, value]:
            for word in range(0, words, BLOCK_WORDS):
                own = load(columns, variable * words + word, BLOCK_WORDS) ^ (value - 1)
                other = load(columns, parent * words + word, BLOCK_WORDS) ^ (side - 1)
                store(counter.mask, word, load(masks, leaf * words + word, BLOCK_WORDS) & own & other)
        count_ones(counter, records[counted, value])
        _share_counts(leaves.counts, 2 * leaf + value, 2 * counted + value, 2 * rest + value, counter.ones)
    for word in range(0, words, BLOCK_WORDS):
        mask = load(masks, leaf * words + word, BLOCK_WORDS)
        ones = load(columns, parent * words + word, BLOCK_WORDS)
        store(masks, leaf * words + word, mask & ~ones)
        store(masks, new * words + word, mask & ones)
    return new


@subroutine
def merge(leaves: Leaves, variable: int, leaf: int, absorbed: int) -> None:
    _record_step(leaves, variable, leaf, MERGE, leaves.records[absorbed, NUMBER])
    for value in range(2):
        leaves.records[leaf, value] += leaves.records[absorbed, value]
        for other in range(leaves.counts.shape[1]):
            leaves.counts[2 * leaf + value, other] += leaves.counts[2 * absorbed + value, other]
    for word in range(leaves.masks.shape[1]):
        leaves.masks[leaf, word] |= leaves.masks[absorbed, word]
    release(leaves, variable, absorbed)


@inline
def score_if_split(leaves: Leaves, score: Score, leaf: int, parent: int, zeros: int, ones: int) -> int:
    """The two children's scores, for a leaf with these totals."""
    line, at = np.uint64(2 * leaf), np.uint64(parent)
    moved_zeros, moved_ones = (
        np.int64(leaves.counts[line, at]),
        np.int64(leaves.counts[line + np.uint64(1), at]),
    )
    return leaf_score(score, moved_zeros, moved_ones) + leaf_score(
        score, zeros - moved_zeros, ones - moved_ones
    )


@inline
def merge_gain(records: IntegerMatrix, score: Score, one: int, other: int) -> int:
    apart = leaf_score(score, records[one, ZEROS], records[one, ONES])
    apart += leaf_score(score, records[other, ZEROS], records[other, ONES])
    together = leaf_score(
        score, records[one, ZEROS] + records[other, ZEROS], records[one, ONES] + records[other, ONES]
    )
    return together - apart + score.leaf_cost
