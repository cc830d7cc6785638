"""Sampling from a tree whose leaves are too many to keep a mask for each.

One pass over its splits gives the top byte of every solution's chance: a solution that moves flips the bits
in which the two leaves differ. The one in 256 that this leaves tied descends the tree alone.
"""

from typing import Annotated, NamedTuple

import numpy as np

from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import BLOCK_WORDS, Columns, IntegerMatrix, Integers, WordMatrix
from hboa.kernels.network import LEAF, PARENT, RESOLUTION, Steps
from hboa.kernels.planes import compare_digit, flip_digit, uniform_number
from hboa.kernels.vectors import load, lowest_one, nonzero_lanes, prefetch, splat, store, word_at

# A split's line of the plan. Solutions that stay keep their mask, and those that move get the TARGET.
# CHILD is two entries, for those that stay and those that move.
_MASK, _COLUMN, _TARGET, _FLIPS, _CHILD, _STEP, PLAN_WIDTH = 0, 1, 2, 3, 4, 6, 8
LOOKAHEAD = 16  # lines of the plan
_HALF = BLOCK_WORDS // 2  # eight planes of this many words fit in the registers


class Sampler(NamedTuple):
    """One thread's room to sample, with a line of each matrix for every leaf."""

    masks: WordMatrix
    listed: IntegerMatrix
    plan: Annotated[np.ndarray, "u4[:, ::1]"]
    deep: int  # a variable with this many steps has a deep tree
    first_word: int  # of the thread's blocks
    stride: int


@inline
def two_halves(plan, at):
    both = word_at(plan, at)
    return np.int64(both & np.uint64(0xFFFFFFFF)), np.int64(both >> np.uint64(32))


@inline
def _top_byte(chances: Integers, leaf: int) -> int:
    return min(chances[np.uint64(leaf)] >> RESOLUTION - 8, 255)


@inline
def _make_plan(sampler: Sampler, steps: Steps, chances: Integers, words: int) -> None:
    """List the splits level by level, so that none waits for the one before. Leaves are numbered on.

    The first child that is split again takes over its parent's mask. Mask 0 is for those that are not.
    """
    plan, nodes, count = sampler.plan, sampler.listed, len(steps)  # by step its children, by leaf its top
    for leaf in range(count + 1):
        nodes[leaf, 2] = count + leaf
    for step in range(count - 1, -1, -1):
        at, leaf = np.uint64(step), np.uint64(steps[np.uint64(step), LEAF])
        nodes[at, 0], nodes[at, 1], nodes[leaf, 2] = nodes[leaf, 2], nodes[np.uint64(step + 1), 2], step
    plan[0, _STEP], plan[0, _MASK], listed, unused = 0, 0, 1, _HALF
    for i in range(count):
        line = plan[i]
        step, mask = line[_STEP], np.int64(line[_MASK])
        line[_COLUMN] = steps[step, PARENT] * words
        line[_FLIPS] = _top_byte(chances, steps[step, LEAF]) ^ _top_byte(chances, step + 1)
        # Only a leaf that is split again needs its mask, so the others are soon overwritten.
        line[_TARGET] = target = unused if nodes[step, 0] < count else mask
        unused += _HALF * (max(nodes[step, 0], nodes[step, 1]) < count)
        for side in (0, 1):
            child, upcoming = nodes[step, side], plan[np.uint64(listed)]
            upcoming[_STEP], upcoming[_MASK] = child, target if side else mask
            line[_CHILD + side] = listed if child < count else child
            listed += child < count


@inline
def _descend(sampler: Sampler, count: int, columns: Columns, word: int, bit: np.uint64) -> int:
    """The leaf of one solution."""
    node = 0
    while node < count:
        line = sampler.plan[np.uint64(node)]
        node = np.int64(line[_CHILD + (word_at(columns, line[_COLUMN] + word) & bit != 0)])
    return node - count


@subroutine
def sample_deep_tree(
    sampler: Sampler, steps: Steps, chances: Integers, stream: np.uint64, columns: Columns, variable: int
) -> None:
    masks, plan, words, nobody = sampler.masks, sampler.plan, columns.shape[1], splat(0, _HALF)
    _make_plan(sampler, steps, chances, words)
    for block in range(sampler.first_word, words, sampler.stride):
        for word in range(block, block + BLOCK_WORDS, _HALF):
            store(masks, 0, ~nobody)
            top, blank = _top_byte(chances, 0), (nobody, nobody, nobody, nobody)
            high, low = flip_digit(blank, ~nobody, top >> 4), flip_digit(blank, ~nobody, top & 15)
            for i in range(len(steps)):
                (source, column), (target, flips) = (
                    two_halves(plan, PLAN_WIDTH * i),
                    two_halves(plan, PLAN_WIDTH * i + _TARGET),
                )
                for offset in (0, 8):
                    prefetch(columns, plan[np.uint64(i + LOOKAHEAD), _COLUMN] + word + offset)
                mask = load(masks, source, _HALF)
                moved = mask & load(columns, column + word, _HALF)
                store(masks, source, mask ^ moved)
                store(masks, target, moved)
                high, low = flip_digit(high, moved, flips >> 4), flip_digit(low, moved, flips & 15)
            below, tied = compare_digit(stream, 0, word, high, nobody, ~nobody)
            below, tied = compare_digit(stream, 4, word, low, below, tied)
            store(columns, variable * words + word, below)
            store(masks, 0, tied)
            lanes = nonzero_lanes(tied)
            while lanes:
                lane = lowest_one(lanes)
                bit = masks[0, lane] & -masks[0, lane]
                chance = chances[_descend(sampler, len(steps), columns, word + lane, bit)]
                columns[variable, word + lane] |= bit * np.uint64(
                    uniform_number(stream, word + lane, bit) < chance
                )
                masks[0, lane] ^= bit
                lanes ^= (masks[0, lane] == 0) << lane
