"""The greedy search for a network with full conditional tables, by adding and deleting edges (2001, section 3.2).

Ties go to the first child, then to the first parent.
"""

import numpy as np

from hboa.kernels.counting import Counter
from hboa.kernels.graph import (
    Graph,
    add_edge,
    allowed_parents,
    flip,
    holds,
    is_allowed,
    prior_change,
    reconnect,
)
from hboa.kernels.jit import inline, kernel, subroutine
from hboa.kernels.leaves import (
    NONE,
    ONES,
    STEPS,
    ZEROS,
    Leaves,
    has_room,
    merge_gain,
    plant,
    release,
    score_if_split,
)
from hboa.kernels.sampling import VARIABLE
from hboa.kernels.scores import Score, leaf_score
from hboa.kernels.search import Search, list_table, most_promising, split_every_leaf
from hboa.kernels.vectors import lowest_one


@inline
def _deletion_gain(
    search: Search, leaves: Leaves, score: Score, variable: int, parent: int, count: int
) -> int:
    bit = 1
    while search.table_parents[variable, lowest_one(bit)] != parent:
        bit *= 2
    gain = 0
    for number in range(count):
        if number & bit:
            gain += merge_gain(leaves.records, score, search.table[number], search.table[number - bit])
    return gain


@subroutine
def _choose(search: Search, leaves: Leaves, graph: Graph, score: Score, variable: int) -> None:
    """Find the parent whose edge to a variable is best added or deleted."""
    count, records = list_table(search, leaves, variable), leaves.records
    unsplit = perfect = 0
    for leaf in search.table[:count]:
        unsplit += leaf_score(score, records[leaf, ZEROS], records[leaf, ONES]) + score.leaf_cost
        perfect += leaf_score(score, records[leaf, ZEROS], 0) + leaf_score(score, 0, records[leaf, ONES])
    may_add = perfect + score.edge_cost > unsplit
    best, choice = 0, NONE
    for word in range(graph.parents.shape[1]):
        left = allowed_parents(graph, variable, word) if may_add else graph.parents[variable, word]
        while left:
            parent = 64 * word + lowest_one(left)
            left &= left - np.uint64(1)
            prior = score.edge_cost * prior_change(graph, parent, variable) if score.edge_cost else 0
            if holds(graph.parents, variable, parent):
                gain = _deletion_gain(search, leaves, score, variable, parent, count) - prior
            else:
                gain = prior - unsplit
                for number in range(count):
                    leaf = np.uint64(search.table[number])
                    gain += score_if_split(
                        leaves, score, leaf, parent, records[leaf, ZEROS], records[leaf, ONES]
                    )
            if gain > best:
                best, choice = gain, parent
    search.gains[variable], search.changes[variable, 0] = best, choice


@inline
def _delete_edge(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, parent: int, child: int
) -> None:
    """Deletions are rare, so the child's table is simply built again."""
    while leaves.first[child] != NONE:
        release(leaves, child, leaves.first[child])
    for step in range(leaves.usage[STEPS]):
        if leaves.steps[step, VARIABLE] == child:
            leaves.steps[step, VARIABLE] = NONE
    plant(leaves, counter, child, search.present, search.totals, search.selected)
    for i in range(graph.parent_count[child]):
        if search.table_parents[child, i] != parent:
            split_every_leaf(search, leaves, counter, child, search.table_parents[child, i])
    flip(graph.parents, child, parent)
    graph.parent_count[child] -= 1
    reconnect(graph)


@kernel
def grow_tables(search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score) -> None:
    first, stop = 0, len(graph.parents)  # the variables whose best change may have improved
    while has_room(leaves, np.int64(1)):
        for variable in range(first, stop):
            _choose(search, leaves, graph, score, variable)
        child = most_promising(search.gains)
        if child == NONE:
            break
        parent = search.changes[child, 0]
        first, stop = child, child + 1
        if holds(graph.parents, child, parent):
            _delete_edge(search, leaves, counter, graph, parent, child)
            first, stop = 0, len(graph.parents)
        elif is_allowed(graph, parent, child):
            split_every_leaf(search, leaves, counter, child, parent)
            add_edge(graph, parent, child)
