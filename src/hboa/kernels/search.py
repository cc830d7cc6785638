"""What the greedy searches for trees, graphs and tables share: their state, their start and their result."""

from typing import Annotated, NamedTuple

import numpy as np

from hboa.kernels.counting import Counter, Counts, count_ones
from hboa.kernels.graph import Graph, add_edge, count_ancestors, reconnect
from hboa.kernels.jit import inline, kernel, subroutine
from hboa.kernels.layout import IntegerMatrix, Integers, Words
from hboa.kernels.leaves import FIRST_FREE, NEXT, NONE, NUMBER, STEPS, Leaves, has_room, plant, split
from hboa.kernels.sampling import VARIABLE, Network
from hboa.kernels.vectors import lowest_one


class Search(NamedTuple):
    present: Words  # a column that marks the selected solutions
    selected: int
    totals: Counts
    start: IntegerMatrix  # the (parent, child) edges to start from
    gains: Integers  # by variable: the gain of its best change, or 0.
    changes: IntegerMatrix  # by variable: what that change is
    table_parents: IntegerMatrix  # by variable: bit i of a leaf's number is the value of parent i
    table: Integers  # one variable's leaves, by number
    estimates: Annotated[np.ndarray, "f4[::1]"]  # by candidate parent. Padded to whole words of minus infinity


@inline
def list_table(search: Search, leaves: Leaves, variable: int) -> int:
    leaf = leaves.first[variable]
    while leaf != NONE:
        search.table[leaves.records[leaf, NUMBER]] = leaf
        leaf = leaves.records[leaf, NEXT]
    return leaves.step_count[variable] + 1


@subroutine
def split_every_leaf(search: Search, leaves: Leaves, counter: Counter, variable: int, parent: int) -> None:
    count = list_table(search, leaves, variable)
    if has_room(leaves, count):
        search.table_parents[variable, lowest_one(count)] = parent
        for number in range(count):
            split(leaves, counter, variable, search.table[number], parent)


@kernel
def begin(search: Search, leaves: Leaves, counter: Counter, graph: Graph) -> None:
    """Give every variable the full table of its parents in the start network, which is mostly one leaf."""
    leaves.usage[:] = 0
    leaves.usage[FIRST_FREE] = NONE
    leaves.first[:] = NONE
    graph.parents[:] = 0
    graph.parent_count[:] = 0
    reconnect(graph)
    for word in range(len(search.present)):
        counter.masks[0, word] = search.present[word]
    count_ones(counter, np.int64(0), search.selected)
    for variable in range(search.totals.shape[1]):
        search.totals[0, variable] = counter.ones[0, variable]
    for variable in range(len(graph.parents)):
        plant(leaves, counter, variable, search.present, search.totals, search.selected)
    for edge in range(len(search.start)):
        parent, child = search.start[edge, 0], search.start[edge, 1]
        split_every_leaf(search, leaves, counter, child, parent)
        add_edge(graph, parent, child)


@kernel
def finish(leaves: Leaves, graph: Graph, network: Network) -> None:
    """Group the steps by variable. `network.order` gets each variable's number of ancestors, to sort by."""
    size = len(graph.parents)
    network.first_step[0] = network.first_step[1] = 0
    for variable in range(size):
        network.order[variable] = count_ancestors(graph, variable)
        if variable:
            network.first_step[variable + 1] = network.first_step[variable] + leaves.step_count[variable - 1]
    for step in range(leaves.usage[STEPS]):
        variable = leaves.steps[step, VARIABLE]
        if variable != NONE:
            for column in range(leaves.steps.shape[1]):
                network.steps[np.uint64(network.first_step[variable + 1]), column] = leaves.steps[
                    step, column
                ]
            network.first_step[variable + 1] += 1
