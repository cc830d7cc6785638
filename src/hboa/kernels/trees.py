"""The greedy search for decision trees, and for decision graphs, which may also merge leaves.

Ties go to the first variable, then to a split before a merge, then to the oldest leaves, then to the first parent.
"""

import numpy as np

from hboa.kernels.counting import Counter
from hboa.kernels.graph import Graph, add_edge, allowed_parents, holds, is_allowed, prior_change
from hboa.kernels.jit import inline, kernel, subroutine
from hboa.kernels.leaves import (
    CHOICE,
    GAIN,
    NEXT,
    NONE,
    NUMBER,
    ONES,
    ZEROS,
    Leaves,
    has_room,
    merge,
    merge_gain,
    release,
    score_if_split,
    split,
)
from hboa.kernels.scores import Score, leaf_score
from hboa.kernels.search import Search, most_promising
from hboa.kernels.vectors import lowest_one

_UNRATED = -1


@subroutine
def _rate(leaves: Leaves, graph: Graph, score: Score, variable: int, leaf: int) -> None:
    """Find a leaf's best split. Its gain is 0 if none is worth making."""
    zeros, ones = leaves.records[leaf, ZEROS], leaves.records[leaf, ONES]
    unsplit = leaf_score(score, zeros, ones) + score.leaf_cost
    best, choice = unsplit, NONE
    perfect = leaf_score(score, zeros, 0) + leaf_score(score, 0, ones)
    if perfect + score.edge_cost > unsplit:
        for word in range(graph.parents.shape[1]):
            left = allowed_parents(graph, variable, word)
            while left:
                parent = 64 * word + lowest_one(left)
                left &= left - np.uint64(1)
                children = score_if_split(leaves, score, leaf, parent, zeros, ones)
                if score.edge_cost and not holds(graph.parents, variable, parent):
                    children += score.edge_cost * prior_change(graph, parent, variable)
                if children > best:
                    best, choice = children, parent
    leaves.records[leaf, GAIN], leaves.records[leaf, CHOICE] = best - unsplit, choice


@inline
def _choose_merge(search: Search, leaves: Leaves, score: Score, variable: int) -> None:
    records, changes = leaves.records, search.changes
    newer = leaves.first[variable]
    while newer != NONE:
        older = records[newer, NEXT]
        while older != NONE:
            gain = merge_gain(records, score, older, newer)
            is_merge = changes[variable, 1] != NONE
            ties = is_merge and gain == search.gains[variable]
            if gain > search.gains[variable] or (
                ties and records[older, NUMBER] <= records[changes[variable, 0], NUMBER]
            ):
                search.gains[variable], changes[variable, 0], changes[variable, 1] = gain, older, newer
            older = records[older, NEXT]
        newer = records[newer, NEXT]


@subroutine
def _choose(search: Search, leaves: Leaves, graph: Graph, score: Score, variable: int, merges: bool) -> None:
    """Find a variable's best change: (a leaf to split, NONE) or two leaves to merge."""
    records = leaves.records
    best, choice = 0, NONE
    leaf = leaves.first[variable]
    while leaf != NONE:
        older = records[leaf, NEXT]
        if records[leaf, GAIN] == _UNRATED:
            _rate(leaves, graph, score, variable, leaf)
            if not (records[leaf, GAIN] or merges or score.edge_cost):  # nothing can raise its gain again
                release(leaves, variable, leaf)
        if records[leaf, GAIN] >= best:
            best, choice = records[leaf, GAIN], leaf
        leaf = older
    search.gains[variable], search.changes[variable, 0], search.changes[variable, 1] = best, choice, NONE
    if merges:
        _choose_merge(search, leaves, score, variable)


@inline
def _forget_ratings(leaves: Leaves, variable: int) -> None:
    leaf = leaves.first[variable]
    while leaf != NONE:
        leaves.records[leaf, GAIN] = _UNRATED
        leaf = leaves.records[leaf, NEXT]


@kernel
def grow_trees(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score, merges: bool
) -> None:
    """New edges only ever forbid splits, so a leaf's best split is checked when its turn comes."""
    for variable in range(len(graph.parents)):
        _forget_ratings(leaves, variable)
        _choose(search, leaves, graph, score, variable, merges)
    while has_room(leaves, np.int64(1)):
        variable = most_promising(search.gains)
        if variable == NONE:
            break
        leaf, absorbed = search.changes[variable, 0], search.changes[variable, 1]
        parent = leaves.records[leaf, CHOICE]
        leaves.records[leaf, GAIN] = _UNRATED
        if absorbed != NONE:
            merge(leaves, variable, leaf, absorbed)
        elif is_allowed(graph, parent, variable):
            leaves.records[split(leaves, counter, variable, leaf, parent), GAIN] = _UNRATED
            if not holds(graph.parents, variable, parent):
                add_edge(graph, parent, variable)
                if score.edge_cost:  # the other leaves now get this edge free
                    _forget_ratings(leaves, variable)
        _choose(search, leaves, graph, score, variable, merges)
