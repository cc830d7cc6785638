"""The leaves of a model under construction: which selected solutions each holds, and their counts.

Each leaf knows, for both values of its own variable, how many of its solutions have a 1 in every other
variable. That is all that the gain of any split needs.
"""

from typing import NamedTuple

import numpy as np

from hboa.kernels.counting import Counter, Counts, count_ones
from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import IntegerMatrix, Integers, WordMatrix, Words
from hboa.kernels.sampling import ABSORBED, LEAF, MERGE, PARENT, VARIABLE
from hboa.kernels.scores import Score, leaf_score
from hboa.kernels.vectors import load, store

NONE = -1
# The columns of a leaf's record. The first two count its solutions by the value of its variable.
ZEROS, ONES, NUMBER, NEXT, PREVIOUS, CHOICE, STAMP = range(7)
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
    queue: IntegerMatrix  # of changes, for trees and graphs
    unrated: Integers  # leaves whose best split is not known


@inline
def _new_leaf(leaves: Leaves, variable: int, number: int) -> int:
    records, leaf, older = leaves.records, leaves.usage[FIRST_FREE], leaves.first[variable]
    if leaf == NONE:
        leaf = leaves.usage[UNUSED]
        leaves.usage[UNUSED] += 1
    else:
        leaves.usage[FIRST_FREE] = records[leaf, NEXT]
    records[leaf, NUMBER], records[leaf, NEXT], records[leaf, PREVIOUS] = number, older, NONE
    records[older, PREVIOUS] = leaves.first[variable] = leaf  # the last record is a spare that NONE reaches
    return leaf


@inline
def release(leaves: Leaves, variable: int, leaf: int) -> None:
    """Forget a leaf's counts, and reuse their room."""
    records = leaves.records
    newer, older = records[leaf, PREVIOUS], records[leaf, NEXT]
    records[newer, NEXT], records[older, PREVIOUS] = older, newer
    leaves.first[variable] = older if newer == NONE else leaves.first[variable]
    records[leaf, NEXT], records[leaf, STAMP] = leaves.usage[FIRST_FREE], NONE
    leaves.usage[FIRST_FREE] = leaf


@inline
def has_room(leaves: Leaves, splits: int) -> bool:
    usage = leaves.usage
    usage[FULL] |= usage[UNUSED] + splits >= len(leaves.records) or usage[STEPS] + splits > len(leaves.steps)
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
def _share_counts(counts: Counts, whole: int, counted: int, rest: int, counter: Counter) -> None:
    """Give line `counted` what the counter found, and line `rest` what is left of line `whole`."""
    width = counts.shape[1]
    for at in range(0, width, 16):
        known = load(counter.ones, at, 16)
        remainder = load(counts, whole * width + at, 16) - known
        store(counts, counted * width + at, known)
        store(counts, rest * width + at, remainder)


@subroutine
def plant(leaves: Leaves, counter: Counter, variable: int, present: Words, totals: Counts, selected: int) -> None:
    """A variable's first leaf. `totals` has every variable's ones among all the selected solutions."""
    leaf = _new_leaf(leaves, variable, 0)
    leaves.step_count[variable] = 0
    ones = np.int64(totals[0, variable])
    leaves.records[leaf, ZEROS], leaves.records[leaf, ONES] = selected - ones, ones
    rarer = np.int64(2 * ones < selected)
    words, width = len(present), leaves.counts.shape[1]
    for word in range(0, words, 8):
        mask = load(present, word, 8)
        store(leaves.masks, leaf * words + word, mask)
        store(counter.masks, word, mask & (load(counter.columns, variable * words + word, 8) ^ (rarer - 1)))
    count_ones(counter, np.int64(0), leaves.records[leaf, rarer])
    for at in range(0, width, 16):
        store(leaves.counts, 2 * leaf * width + at, load(totals, at, 16))
    _share_counts(leaves.counts, 2 * leaf, 2 * leaf + rarer, 2 * leaf + 1 - rarer, counter)


@inline
def split(leaves: Leaves, counter: Counter, variable: int, leaf: int, parent: int) -> int:
    """Move a leaf's solutions that have a 1 in `parent` to a new leaf, and return it.

    For each value of the variable only the smaller side is counted. The other follows by subtraction.
    """
    new = _new_leaf(leaves, variable, _record_step(leaves, variable, leaf, parent, NONE))
    records, masks, columns = leaves.records, leaves.masks, counter.columns
    for value in range(2):
        records[new, value] = leaves.counts[2 * leaf + value, parent]
        records[leaf, value] -= records[new, value]
    # All ones where the side to count is the one that stays.
    zeros_stay = -np.int64(records[leaf, ZEROS] <= records[new, ZEROS])
    ones_stay = -np.int64(records[leaf, ONES] <= records[new, ONES])
    words = masks.shape[1]
    for word in range(0, counter.words, 8):
        mask, own = load(masks, leaf * words + word, 8), load(columns, variable * words + word, 8)
        moves = load(columns, parent * words + word, 8)
        store(masks, leaf * words + word, mask & ~moves)
        store(masks, new * words + word, mask & moves)
        store(counter.masks, word, mask & ~own & (moves ^ zeros_stay))
        store(counter.masks, words + word, mask & own & (moves ^ ones_stay))
    for value in range(2):
        swap = (leaf ^ new) & (ones_stay if value else zeros_stay)
        counted, rest = new ^ swap, leaf ^ swap
        count_ones(counter, value, records[counted, value])
        _share_counts(leaves.counts, 2 * leaf + value, 2 * counted + value, 2 * rest + value, counter)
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
def score_if_split(leaves: Leaves, score: Score, leaf: int, parent: int) -> int:
    """The sum of the two children's scores."""
    line, at = np.uint64(2 * leaf), np.uint64(parent)
    zeros, ones = np.int64(leaves.counts[line, at]), np.int64(leaves.counts[line + np.uint64(1), at])
    all_zeros, all_ones = leaves.records[np.uint64(leaf), ZEROS], leaves.records[np.uint64(leaf), ONES]
    return leaf_score(score, zeros, ones) + leaf_score(score, all_zeros - zeros, all_ones - ones)


@inline
def merge_gain(records: IntegerMatrix, score: Score, one: int, other: int) -> int:
    apart = leaf_score(score, records[one, ZEROS], records[one, ONES])
    apart += leaf_score(score, records[other, ZEROS], records[other, ONES])
    together = leaf_score(
        score, records[one, ZEROS] + records[other, ZEROS], records[one, ONES] + records[other, ONES]
    )
    return together - apart + score.leaf_cost
