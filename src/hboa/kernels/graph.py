"""The edges of a network under construction, as bit sets, and which new edges would keep it acyclic."""

from typing import NamedTuple

import numpy as np

from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import Integers, WordMatrix
from hboa.kernels.vectors import lowest_one, popcount


class Graph(NamedTuple):
    parents: WordMatrix
    descendants: WordMatrix  # a variable counts among its own descendants and ancestors
    ancestors: WordMatrix
    favoured: WordMatrix  # each variable's parents in the prior network
    parent_count: Integers
    max_parents: int


@inline
def holds(sets: WordMatrix, owner: int, variable: int) -> bool:
    return (sets[owner, variable >> 6] >> np.uint64(variable & 63)) & np.uint64(1) != 0


@inline
def flip(sets: WordMatrix, owner: int, variable: int) -> None:
    sets[owner, variable >> 6] ^= np.uint64(1) << np.uint64(variable & 63)


@inline
def allowed_parents(graph: Graph, child: int, word: int) -> np.uint64:
    """One word of the set of variables that the child has, or may take, as parents."""
    if graph.parent_count[child] >= graph.max_parents:
        return graph.parents[child, word]
    beyond_the_last = max(0, 64 * (word + 1) - len(graph.parents))
    return ~graph.descendants[child, word] & (~np.uint64(0) >> np.uint64(beyond_the_last))


@inline
def is_allowed(graph: Graph, parent: int, child: int) -> bool:
    return (allowed_parents(graph, child, parent >> 6) >> np.uint64(parent & 63)) & np.uint64(1) != 0


@inline
def prior_change(graph: Graph, parent: int, child: int) -> int:
    """+1 if having this edge brings the network nearer to the prior network, and -1 if not."""
    return 1 if holds(graph.favoured, child, parent) else -1


@inline
def _extend(sets: WordMatrix, source: int, owners: WordMatrix, some: int, but_not: int) -> None:
    """Add `sets[source]` to the set of each variable in `owners[some]` but not in `owners[but_not]`."""
    for word in range(sets.shape[1]):
        left = owners[some, word] & ~owners[but_not, word]
        while left:
            owner = 64 * word + lowest_one(left)
            left &= left - np.uint64(1)
            for each in range(sets.shape[1]):
                sets[owner, each] |= sets[source, each]


@subroutine
def _connect(graph: Graph, parent: int, child: int) -> None:
    spare = len(graph.parents)
    for word in range(graph.parents.shape[1]):
        graph.descendants[spare, word] = graph.descendants[parent, word]
    _extend(graph.descendants, child, graph.ancestors, parent, child)
    _extend(graph.ancestors, parent, graph.descendants, child, spare)


@inline
def add_edge(graph: Graph, parent: int, child: int) -> None:
    flip(graph.parents, child, parent)
    graph.parent_count[child] += 1
    if not holds(graph.descendants, parent, child):
        _connect(graph, parent, child)


@subroutine
def reconnect(graph: Graph) -> None:
    """Derive descendants and ancestors from the parents alone."""
    size, words = graph.parents.shape
    graph.descendants[:] = 0
    graph.ancestors[:] = 0
    for variable in range(size):
        flip(graph.descendants, variable, variable)
        flip(graph.ancestors, variable, variable)
    for child in range(size):
        for word in range(words):
            left = graph.parents[child, word]
            while left:
                _connect(graph, 64 * word + lowest_one(left), child)
                left &= left - np.uint64(1)


@inline
def count_ancestors(graph: Graph, variable: int) -> int:
    total = 0
    for word in range(graph.ancestors.shape[1]):
        total += popcount(graph.ancestors[variable, word])
    return total
