"""The greedy search for decision trees, and for decision graphs, which may also merge leaves.

Ties go to the first variable, then to a split before a merge, then to the oldest leaves, then to the first parent.
"""

import numpy as np

from hboa.kernels.counting import Counter
from hboa.kernels.graph import Graph, add_edge, holds, is_allowed
from hboa.kernels.jit import inline, kernel, subroutine
from hboa.kernels.layout import IntegerMatrix
from hboa.kernels.leaves import (
    CHOICE,
    FULL,
    NEXT,
    NONE,
    NUMBER,
    STAMP,
    Leaves,
    has_room,
    merge,
    merge_gain,
    release,
    split,
)
from hboa.kernels.queue import pop, push
from hboa.kernels.scores import Score
from hboa.kernels.search import Search
from hboa.kernels.splits import best_split

# A change's rank is its variable, then whether it is a merge, then its leaf's number.
_VARIABLE_SHIFT, _IS_MERGE = 33, 1 << 32


@subroutine
def _offer_merge(
    leaves: Leaves, score: Score, queue: IntegerMatrix, partners: IntegerMatrix, variable: int
) -> None:
    """Queue a variable's best merge. The offer lapses with the variable's next step."""
    records = leaves.records
    best, kept = 0, NONE
    newer = leaves.first[variable]
    while newer != NONE:
        older = records[newer, NEXT]
        while older != NONE:
            gain = merge_gain(records, score, older, newer)
            if gain > best or (gain == best and best and records[older, NUMBER] <= records[kept, NUMBER]):
                best, kept, partners[variable, 0] = gain, older, newer
            older = records[older, NEXT]
        newer = records[newer, NEXT]
    if best:
        push(queue, best, variable << _VARIABLE_SHIFT | _IS_MERGE, kept, leaves.step_count[variable])


@inline
def _list_leaves(leaves: Leaves, variable: int) -> int:
    count, leaf = 0, leaves.first[variable]
    while leaf != NONE:
        leaves.unrated[count] = leaf
        count, leaf = count + 1, leaves.records[leaf, NEXT]
    return count


@inline
def _apply_next(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score
) -> tuple[int, int]:
    """Take the queue's first change. Return its variable, and how many leaves it put in `leaves.unrated`.

    New edges only ever forbid splits, so whether one is still allowed is checked when its turn comes.
    """
    rank, leaf, stamp = pop(leaves.queue)
    variable, parent = rank >> _VARIABLE_SHIFT, leaves.records[np.uint64(leaf), CHOICE]
    leaves.unrated[0] = leaf
    if rank & _IS_MERGE:
        if stamp != leaves.step_count[variable]:
            return variable, 0
        merge(leaves, variable, leaf, search.changes[variable, 0])
        return variable, 1
    if stamp != leaves.records[np.uint64(leaf), STAMP]:
        return variable, 0
    if not is_allowed(graph, parent, variable):
        return variable, 1
    leaves.unrated[1] = split(leaves, counter, variable, leaf, parent)
    if not holds(graph.parents, variable, parent):
        add_edge(graph, parent, variable)
        if score.edge_cost:  # the other leaves now get this edge free
            return variable, _list_leaves(leaves, variable)
    return variable, 2


@kernel
def grow_trees(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, score: Score, merges: bool
) -> None:
    queue, records = leaves.queue, leaves.records
    queue[0, 0] = stamp = begun = 0
    while has_room(leaves, np.int64(1)) and (begun < len(graph.parents) or queue[0, 0]):
        if begun < len(graph.parents):
            variable, unrated = begun, _list_leaves(leaves, begun)
            begun += 1
        else:
            variable, unrated = _apply_next(search, leaves, counter, graph, score)
        if queue[0, 0] + unrated + 2 >= len(queue):
            leaves.usage[FULL] = 1
            return
        for i in range(unrated):
            leaf = search.table[0] = leaves.unrated[i]
            at, stamp = np.uint64(leaf), stamp + 1
            gain, records[at, CHOICE] = best_split(search, leaves, graph, score, variable, 1)
            records[at, STAMP] = stamp
            if gain:
                push(queue, gain, variable << _VARIABLE_SHIFT | records[at, NUMBER], leaf, stamp)
            elif not (merges or score.edge_cost):  # nothing can raise its gain again
                release(leaves, variable, leaf)
        if merges and unrated:
            _offer_merge(leaves, score, queue, search.changes, variable)
