"""Finding the best parent on which to split some leaves.

Cheap floats with a known error discard nearly all candidates. Exact scores decide among the rest.
"""

import math
from typing import Any

import numpy as np

from hboa.kernels.counting import Counter
from hboa.kernels.graph import Graph, allowed_parents, holds, prior_change
from hboa.kernels.jit import inline
from hboa.kernels.leaves import counted_room
from hboa.kernels.pool import NONE, ONES, ROOM, ZEROS, Leaves
from hboa.kernels.scores import BIT, Score, leaf_score
from hboa.kernels.search import Search
from hboa.kernels.vectors import (
    as_32_bits,
    greatest_float,
    keep_lanes,
    lanes_above,
    load,
    lowest_one,
    maximum,
    multiply_add,
    reinterpret,
    splat,
    store,
    to_floats,
)

# log2(x) - x - 126 for x from 1 to 2, highest power first.
_LOG_REMAINDER = (-0.0784407, 0.6260322, -2.0783352, 3.0292114, -128.4983531)
LOG_ERROR = 1.5e-4  # of `log2_estimate`, with room for the rounding of sums
# K2 uses Burnside's formula: log2 m! is (m + 1/2) log2((m + 1/2) / e) + log2(2 pi) / 2, less at most 0.105.
_BURNSIDE_CONSTANT = math.log2(2 * math.pi * math.e)
_BURNSIDE_ERROR = 0.5


@inline
def log2_estimate(values: Any) -> Any:
    """A float's bits, read as an integer, are nearly its logarithm. A polynomial adds the rest."""
    bits = reinterpret(values)
    mantissas = reinterpret((bits & 0x007FFFFF) | 0x3F800000)
    remainder = multiply_add(mantissas, _LOG_REMAINDER[0], _LOG_REMAINDER[1])
    remainder = multiply_add(remainder, mantissas, _LOG_REMAINDER[2])
    remainder = multiply_add(remainder, mantissas, _LOG_REMAINDER[3])
    remainder = multiply_add(remainder, mantissas, _LOG_REMAINDER[4])
    return multiply_add(to_floats(bits), 2.0**-23, remainder)


@inline
def _child(zeros: Any, ones: Any, shift: np.float32) -> Any:
    """A child's score, but for terms that sum to a constant. Its counts come shifted by `shift`."""
    both = zeros + ones + shift
    return multiply_add(zeros, log2_estimate(zeros), ones * log2_estimate(ones)) - both * log2_estimate(both)


@inline
def _estimate(search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score, variable: int, count: int) -> float:
    """Estimate the children's score for every allowed parent, and return the greatest."""
    width, shift = leaves.counts.shape[1], np.float32(score.shift)
    zero = to_floats(as_32_bits(splat(0, 16)))
    for i in range(count):
        leaf = search.table[i]
        room = counted_room(leaves, counter, variable, leaf)
        all_zeros = zero + leaves.records[np.uint64(leaf), ZEROS] + shift
        all_ones = zero + leaves.records[np.uint64(leaf), ONES] + shift
        for at in range(0, len(graph.parents), 16):
            zeros = to_floats(load(leaves.counts, 2 * room * width + at, 16))
            ones = to_floats(load(leaves.counts, (2 * room + 1) * width + at, 16))
            children = _child(zeros + shift, ones + shift, shift) + _child(
                all_zeros - zeros, all_ones - ones, shift
            )
            store(search.estimates, at, load(search.estimates, at, 16) + children if i else children)
    greatest = nowhere = zero - np.inf
    for word in range(graph.parents.shape[1]):
        allowed = allowed_parents(graph, variable, word)
        for at in range(0, 64, 16):
            estimates = keep_lanes(
                load(search.estimates, 64 * word + at, 16), allowed >> np.uint64(at), nowhere
            )
            store(search.estimates, 64 * word + at, estimates)
            greatest = maximum(greatest, estimates)
    return greatest_float(greatest)


@inline
def _exact_score(leaves: Leaves, score: Score, variable: int, leaf: int, parent: int) -> int:
    record, at = leaves.records[np.uint64(leaf)], np.uint64(parent)
    line = np.uint64(2 * (leaves.owner[variable] if record[ROOM] == NONE else record[ROOM]))
    zeros, ones = np.int64(leaves.counts[line, at]), np.int64(leaves.counts[line + np.uint64(1), at])
    return leaf_score(score, zeros, ones) + leaf_score(score, record[ZEROS] - zeros, record[ONES] - ones)


@inline
def best_split(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score, variable: int, count: int
) -> tuple[int, int]:
    """The gain and the parent of the best split of all the first `count` leaves of `search.table`, or (0, NONE)."""
    unsplit = perfect = members = 0
    for i in range(count):
        leaf = np.uint64(search.table[i])
        zeros, ones = leaves.records[leaf, ZEROS], leaves.records[leaf, ONES]
        unsplit += leaf_score(score, zeros, ones) + score.leaf_cost
        perfect += leaf_score(score, zeros, 0) + leaf_score(score, 0, ones)
        members += zeros + ones + 3
    if perfect + score.edge_cost <= unsplit:
        return 0, NONE
    greatest = _estimate(search, leaves, counter, graph, score, variable, count)
    burnside = count if score.shift else 0
    doubt = burnside * _BURNSIDE_ERROR + members * (4 * LOG_ERROR + count * 2e-5) + 2 * score.edge_cost / BIT
    cutoff = max(greatest, unsplit / BIT - burnside * _BURNSIDE_CONSTANT) - doubt
    best, choice = unsplit, NONE
    for first in range(0, leaves.counts.shape[1] if greatest > cutoff else 0, 64):
        contenders = 0
        for at in range(0, 64, 16):
            contenders |= lanes_above(load(search.estimates, first + at, 16), cutoff) << at
        while contenders:
            parent = first + lowest_one(contenders)
            contenders ^= 1 << (parent - first)
            children = 0
            for i in range(count):
                children += _exact_score(leaves, score, variable, search.table[i], parent)
            if score.edge_cost and not holds(graph.parents, variable, parent):
                children += score.edge_cost * prior_change(graph, parent, variable)
            if children > best:
                best, choice = children, parent
    return best - unsplit, choice
