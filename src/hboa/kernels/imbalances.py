"""The ceilings' test for a leaf of few solutions, in 16-bit integers, which is three times as fast.

To score some bits above the leaf's BIC score, a split needs an imbalance |d| of at least the geometric mean
of x and of what those bits come to under BIC. Both are concave in x, so the mean lies above its chord.
"""

import math
from typing import Any

import numpy as np

from hboa.kernels.ceilings import bits_for_imbalance, first_reaching
from hboa.kernels.graph import Graph, allowed_parents
from hboa.kernels.jit import inline
from hboa.kernels.listing import list_marked
from hboa.kernels.pool import NONE, ONES, ROOM, ZEROS, Leaves
from hboa.kernels.scores import BIT, Score
from hboa.kernels.search import Search
from hboa.kernels.vectors import (
    as_16_bits,
    greatest_lane,
    keep_lanes,
    lanes_from,
    load,
    magnitude,
    maximum,
    multiply_high,
    splat,
    store,
)


@inline
def suits_integers(leaves: Leaves, graph: Graph, variable: int, leaf: int) -> bool:
    """Whether the leaf's imbalances fit, and its chord has two ends and enough candidates to pay for it."""
    members = leaves.records[leaf, ZEROS] + leaves.records[leaf, ONES]
    return graph.places.reach[variable] > 4 and 3 <= members <= 360


@inline
def _counts(leaves: Leaves, room: int, value: int, word: int) -> Any:
    return as_16_bits(load(leaves.counts, (2 * room + value) * leaves.counts.shape[1] + 64 * word, 64))


@inline
def greatest_imbalance(search: Search, leaves: Leaves, graph: Graph, variable: int, leaf: int) -> int:
    """The place of the allowed candidate that has it, or NONE if it is 0."""
    record, greatest = leaves.records[np.uint64(leaf)], as_16_bits(splat(0, 64))
    zeros, ones, room = record[ZEROS], record[ONES], record[ROOM]
    for word in range(graph.places.reach[variable]):
        imbalances = magnitude(_counts(leaves, room, 1, word) * zeros - _counts(leaves, room, 0, word) * ones)
        imbalances = keep_lanes(imbalances, allowed_parents(graph, variable, word), 0)
        store(search.imbalances, 64 * word, imbalances)
        greatest = maximum(greatest, imbalances)
    top = greatest_lane(greatest)
    return first_reaching(search.imbalances, top) if top else NONE


@inline
def _chord(score: Score, zeros: int, ones: int, needed: float) -> tuple[int, int]:
    """The least imbalance at x = 0, and its rise for every 512 of x."""
    members, scale = zeros + ones, 1 / bits_for_imbalance(float(zeros), float(ones))
    lopsided, even = members - 1, members * members / 4  # the ends of x, if both children have solutions
    low = high = needed - 0.001
    if score.is_k2:
        logarithm = score.entropy_terms[np.uint64(members + 1)] / ((members + 1) * BIT)  # under that of m + 2
        low, high = low + logarithm / 2 - 0.5, high + logarithm - 2
    low, high = math.sqrt(max(low, 0) * lopsided * scale), math.sqrt(max(high, 0) * even * scale)
    # The cap keeps the chord from going below 0, and the products within 16 bits.
    slope = max(0, min((high - low) / (even - lopsided), min(low, 85) / lopsided))
    return int(min(low - slope * lopsided, 2**15)), int(512 * slope)


@inline
def list_by_imbalance(
    search: Search, leaves: Leaves, graph: Graph, score: Score, variable: int, leaf: int, needed: float
) -> int:
    """List the contenders, and return how many they are."""
    for word in range(0, search.marks.shape[1], 32):
        store(search.marks, word, splat(0, 32))
    record = leaves.records[np.uint64(leaf)]
    room, members = record[ROOM], as_16_bits(splat(record[ZEROS] + record[ONES], 64))
    least, rise = _chord(score, record[ZEROS], record[ONES], needed)
    for word in range(graph.places.reach[variable]):
        moved = _counts(leaves, room, 0, word) + _counts(leaves, room, 1, word)
        limits = multiply_high(moved << 7, (members - moved) * rise) + least
        reaching = lanes_from(load(search.imbalances, 64 * word, 64), limits)
        search.marks[0, word] = reaching & allowed_parents(graph, variable, word)
    return list_marked(search.marks, 0, 0, search.marks.shape[1], 1, search.contenders, 0)
