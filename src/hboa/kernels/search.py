"""What the greedy searches for trees, graphs and tables share: their state, their start and their result."""

from typing import Annotated, NamedTuple

import numpy as np

from hboa.kernels.counting import Counter, Counts, count_marked
from hboa.kernels.crew import meet
from hboa.kernels.graph import Graph, add_edge, clear, sort_parents_first
from hboa.kernels.jit import inline, kernel, subroutine
from hboa.kernels.layout import IntegerMatrix, Integers, Words
from hboa.kernels.leaves import plant, split
from hboa.kernels.pool import END, NEXT, NONE, NUMBER, STEPS, Leaves, has_room
from hboa.kernels.sampling import VARIABLE, Network
from hboa.kernels.vectors import lowest_one


class Search(NamedTuple):
    """The fields from `variables` on are one thread's own."""

    present: Words  # a column that marks the selected solutions
    start: IntegerMatrix  # the (parent, child) edges to start from
    gains: Integers  # by variable: the gain of its best merge, or of its table's best change
    changes: IntegerMatrix  # by variable: what that is
    table_parents: IntegerMatrix  # by variable: bit i of a leaf's number is the value of parent i
    variables: Integers
    table: Integers  # the leaves to split together
    totals: Counts
    ceilings: Annotated[np.ndarray, "f4[::1]"]  # by candidate parent


@inline
def list_table(search: Search, leaves: Leaves, variable: int) -> int:
    """Put a variable's leaves in `search.table` by their numbers, and return how many they are."""
    leaf = leaves.first[variable]
    while leaf != NONE:
        search.table[leaves.records[leaf, NUMBER]] = leaf
        leaf = leaves.records[leaf, NEXT]
    return leaves.step_count[variable] + 1


@subroutine
def split_every_leaf(search: Search, leaves: Leaves, counter: Counter, variable: int, parent: int) -> None:
    count = list_table(search, leaves, variable)
    if has_room(leaves, variable, count):
        search.table_parents[variable, lowest_one(count)] = parent
        for number in range(count):
            split(leaves, counter, variable, search.table[number], parent)


@kernel
def begin(
    search: Search, leaves: Leaves, counter: Counter, graph: Graph, board: IntegerMatrix, thread: int
) -> None:
    """Give every variable the full table of its parents in the start network, which is mostly one leaf."""
    for word in range(len(search.present)):
        counter.masks[0, word] = search.present[word]
    count_marked(counter, np.int64(0), len(counter.rows) - 1, search.totals, np.int64(0))
    for variable in search.variables:
        leaves.first[variable] = NONE
        plant(leaves, counter, variable, search.present, search.totals)
    meet(board, thread)
    if thread == 0:
        clear(graph)
        for edge in range(len(search.start)):
            parent, child = search.start[edge, 0], search.start[edge, 1]
            split_every_leaf(search, leaves, counter, child, parent)
            add_edge(graph, parent, child)
    meet(board, thread)


@inline
def steps_of(leaves: Leaves, thread: int) -> range:
    return range(leaves.usage[thread - 1, STEPS + END] if thread else 0, leaves.usage[thread, STEPS])


@kernel
def finish(leaves: Leaves, graph: Graph, network: Network) -> None:
    """Order the variables, and group the steps by variable."""
    sort_parents_first(graph, network.order)
    for variable in range(1, len(graph.parents)):
        network.first_step[variable + 1] = network.first_step[variable] + leaves.step_count[variable - 1]
    for thread in range(len(leaves.usage)):
        for i in steps_of(leaves, thread):
            step = leaves.steps[i]
            if step[VARIABLE] != NONE:
                place = network.first_step[step[VARIABLE] + 1]
                network.first_step[step[VARIABLE] + 1] += 1
                for column in range(4):
                    network.steps[np.uint64(place), column] = step[column]
