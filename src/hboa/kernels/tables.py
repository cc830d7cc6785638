"""The greedy search for full conditional tables, by adding and deleting edges (2001, section 3.2).

Ties go to the first child, then to the first parent.
"""

from hboa.kernels.counting import Counter
from hboa.kernels.graph import (
    Graph,
    add_edge,
    flip,
    holds,
    is_allowed,
    prior_change,
    reconnect,
)
from hboa.kernels.jit import inline, kernel, subroutine
from hboa.kernels.leaves import merge_gain, plant
from hboa.kernels.pool import NONE, Leaves, is_full, release
from hboa.kernels.sampling import VARIABLE
from hboa.kernels.scores import Score
from hboa.kernels.search import Search, list_table, split_every_leaf, steps_of
from hboa.kernels.splits import best_split


@subroutine
def _choose(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score, variable: int
) -> None:
    """Find the parent whose edge to a variable is best added or deleted."""
    count = list_table(search, leaves, variable)
    best, choice = best_split(search, leaves, counter, graph, score, variable, count)
    for i in range(graph.parent_count[variable]):
        parent, bit = search.table_parents[variable, i], 1 << i
        gain = -score.edge_cost * prior_change(graph, parent, variable)
        for number in range(count):
            if number & bit:
                gain += merge_gain(leaves.records, score, search.table[number], search.table[number - bit])
        if gain > best or (gain == best and parent < choice):
            best, choice = gain, parent
    search.gains[variable], search.changes[variable, 0] = best, choice


@inline
def _delete_edge(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, parent: int, child: int
) -> None:
    """Deletions are rare, so the child's table is simply built again."""
    while leaves.first[child] != NONE:
        release(leaves, child, leaves.first[child])
    for step in steps_of(leaves, leaves.owner[child]):
        if leaves.steps[step, VARIABLE] == child:
            leaves.steps[step, VARIABLE] = NONE
    plant(leaves, counter, child, search.present, search.totals)
    for i in range(graph.parent_count[child]):
        if search.table_parents[child, i] != parent:
            split_every_leaf(search, leaves, counter, child, search.table_parents[child, i])
    flip(graph.parents, child, parent)
    graph.parent_count[child] -= 1
    reconnect(graph)


@kernel
def grow_tables(search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score) -> None:
    first, stop = 0, len(graph.parents)  # the variables whose best change may have improved
    while not is_full(leaves):
        for variable in range(first, stop):
            _choose(search, leaves, counter, graph, score, variable)
        child = best = 0
        for variable in range(len(graph.parents)):
            if search.gains[variable] > best:
                child, best = variable, search.gains[variable]
        if not best:
            break
        parent = search.changes[child, 0]
        first, stop = child, child + 1
        if holds(graph.parents, child, parent):
            _delete_edge(search, leaves, counter, graph, parent, child)
            first, stop = 0, len(graph.parents)
        elif is_allowed(graph, parent, child):
            split_every_leaf(search, leaves, counter, child, parent)
            add_edge(graph, parent, child)
