"""Finding the best parent on which to split some leaves.

A cheap ceiling on every candidate's score discards nearly all of them. Exact scores decide among the rest.

Under BIC, a split gains m times a mutual information, which in nats is at most Pearson's chi-squared.
K2 scores a leaf of m solutions at least log2(m / 2 + 1) / 2 below BIC, as C(m, k) >= 2^(m H) / sqrt(2 m).
"""

import math

import numpy as np

from hboa.kernels.counting import Counter
from hboa.kernels.graph import Graph, allowed_parents, holds, prior_change
from hboa.kernels.jit import inline
from hboa.kernels.leaves import counted_room
from hboa.kernels.pool import NONE, ONES, ROOM, ZEROS, Leaves
from hboa.kernels.scores import BIT, Score, bic_score, leaf_score
from hboa.kernels.search import Search
from hboa.kernels.vectors import (
    as_32_bits,
    float_bits,
    greatest_float,
    keep_lanes,
    lanes_from,
    load,
    lowest_one,
    maximum,
    splat,
    store,
    to_floats,
)

# Rounding moves d = a1 m0 - a0 m1 by less than e = m0 m1 / 2^22, and (d + e)^2 <= (1 + 1/64) (d^2 + 64 e^2).
_BITS_PER_NAT, _ROUNDING = 1.02 / math.log(2), 64 * 2.0**-44


@inline
def _add_ceilings(
    search: Search, leaves: Leaves, score: Score, leaf: int, room: int, size: int, is_first: bool
) -> None:
    """For each candidate, the most by which the leaf's children can score above the leaf's own BIC score."""
    width, zero = leaves.counts.shape[1], to_floats(as_32_bits(splat(0, 16)))
    all_zeros, all_ones = float(leaves.records[leaf, ZEROS]), float(leaves.records[leaf, ONES])
    members, balance = all_zeros + all_ones, all_zeros * all_ones
    scale, rounding = _BITS_PER_NAT * members / max(balance, 1.0), _ROUNDING * balance * balance
    # A float's bits, read as an integer, are 2^23 times a little less than its logarithm plus 127.
    slope, offset = (-(2.0**-24), 64.501) if score.is_k2 else (0.0, 0.001)
    for at in range(0, size, 16):
        zeros = to_floats(load(leaves.counts, 2 * room * width + at, 16))
        ones = to_floats(load(leaves.counts, (2 * room + 1) * width + at, 16))
        moved, difference = zeros + ones, ones * all_zeros - zeros * all_ones
        sides = moved * (zero + members - moved)
        chi_squared = (difference * difference + rounding) / maximum(sides, zero + max(members - 1, 1.0))
        ceilings = chi_squared * scale + to_floats(float_bits(sides + (2 * members + 4))) * slope + offset
        store(search.ceilings, at, ceilings if is_first else ceilings + load(search.ceilings, at, 16))


@inline
def _highest_allowed(search: Search, graph: Graph, variable: int) -> float:
    """Sink the ceilings of the candidates that are not allowed, and return the highest that is left."""
    highest = to_floats(as_32_bits(splat(0, 64))) - np.inf
    for word in range(graph.parents.shape[1]):
        ceilings = keep_lanes(
            load(search.ceilings, 64 * word, 64), allowed_parents(graph, variable, word), -np.inf
        )
        store(search.ceilings, 64 * word, ceilings)
        highest = maximum(highest, ceilings)
    return greatest_float(highest)


@inline
def _exact_score(
    search: Search, leaves: Leaves, graph: Graph, score: Score, variable: int, count: int, parent: int
) -> int:
    """Of all the children, with what the prior makes of the edge."""
    total, at = 0, np.uint64(parent)
    for i in range(count):
        record = leaves.records[np.uint64(search.table[i])]
        line = np.uint64(2 * (leaves.owner[variable] if record[ROOM] == NONE else record[ROOM]))
        zeros, ones = np.int64(leaves.counts[line, at]), np.int64(leaves.counts[line + np.uint64(1), at])
        total += leaf_score(score, zeros, ones) + leaf_score(
            score, record[ZEROS] - zeros, record[ONES] - ones
        )
    if score.edge_cost and not holds(graph.parents, variable, parent):
        total += score.edge_cost * prior_change(graph, parent, variable)
    return total


@inline
def best_split(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score, variable: int, count: int
) -> tuple[int, int]:
    """The gain and parent of the best split of the leaves `search.table[:count]`, or (0, NONE)."""
    unsplit, perfect, base = 0, score.edge_cost, score.edge_cost
    for i in range(count):
        record = leaves.records[np.uint64(search.table[i])]
        zeros, ones = record[ZEROS], record[ONES]
        unsplit += leaf_score(score, zeros, ones) + score.leaf_cost
        perfect += leaf_score(score, zeros, 0) + leaf_score(score, 0, ones)
        base += bic_score(score, zeros, ones) + 4 * (zeros + ones)  # the tables round each logarithm down
    if perfect <= unsplit:
        return 0, NONE
    for i in range(count):
        room = counted_room(leaves, counter, variable, search.table[i])
        _add_ceilings(search, leaves, score, np.uint64(search.table[i]), room, len(graph.parents), i == 0)
    highest = _highest_allowed(search, graph, variable)
    if highest < (unsplit - base) / BIT:
        return 0, NONE
    # The candidate with the highest ceiling is mostly near the best, and so sets a high bar for the others.
    first = 0
    while not lanes_from(load(search.ceilings, first, 64), highest):
        first += 64
    favourite = first + lowest_one(lanes_from(load(search.ceilings, first, 64), highest))
    bar = max(unsplit, _exact_score(search, leaves, graph, score, variable, count, favourite))
    best, choice = unsplit, NONE
    for first in range(0, len(search.ceilings), 64):
        contenders = lanes_from(load(search.ceilings, first, 64), (bar - base) / BIT)
        while contenders:
            parent = first + lowest_one(contenders)
            contenders &= contenders - np.uint64(1)
            children = _exact_score(search, leaves, graph, score, variable, count, parent)
            choice += (parent - choice) & -np.int64(children > best)
            best = max(best, children)
    return best - unsplit, choice
