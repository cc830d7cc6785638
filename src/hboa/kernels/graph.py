"""The edges of a network under construction, as bit sets, and which new edges would keep it acyclic."""

from typing import NamedTuple

import numpy as np

from hboa.kernels.jit import inline, subroutine
from hboa.kernels.layout import Integers, WordMatrix, Words
from hboa.kernels.places import Places
from hboa.kernels.vectors import load, lowest_one, popcount, store


class Graph(NamedTuple):
    parents: WordMatrix
    ancestors: WordMatrix  # a variable counts among its own ancestors and descendants
    descendants: WordMatrix  # each set holds places, not variables
    favoured: WordMatrix  # each variable's parents in the prior network
    parent_count: Integers
    places: Places  # a search with a limit on parents leaves each variable in its own place
    max_parents: int
    scratch: Integers


@inline
def holds(sets: WordMatrix, owner: int, variable: int) -> bool:
    return (sets[owner, variable >> 6] >> np.uint64(variable & 63)) & np.uint64(1) != 0


@inline
def flip(sets: WordMatrix, owner: int, variable: int) -> None:
    sets[owner, variable >> 6] ^= np.uint64(1) << np.uint64(variable & 63)


@inline
def barrier(graph: Graph, child: int) -> tuple[Words, np.uint64]:
    """Flipped by the mask, these words hold the places that the child has, or may take, as parents."""
    if graph.parent_count[np.uint64(child)] >= graph.max_parents:
        return graph.parents[np.uint64(child)], np.uint64(0)
    return graph.descendants[np.uint64(child)], ~np.uint64(0)


@inline
def allowed_parents(graph: Graph, child: int, word: int) -> np.uint64:
    words, mask = barrier(graph, child)
    return words[np.uint64(word)] ^ mask


@inline
def is_allowed(graph: Graph, parent: int, child: int) -> bool:
    place = graph.places.place[np.uint64(parent)]
    return (allowed_parents(graph, child, place >> 6) >> np.uint64(place & 63)) & np.uint64(1) != 0


@inline
def are_related(graph: Graph, one: int, other: int) -> bool:
    place = graph.places.place[np.uint64(other)]
    return holds(graph.ancestors, one, other) or holds(graph.descendants, one, place)


@inline
def shorten_reach(graph: Graph, child: int) -> None:
    """Only for searches that never delete an edge."""
    reach = graph.places.reach
    while reach[child] and not allowed_parents(graph, child, reach[child] - 1):
        reach[child] -= 1


@inline
def prior_change(graph: Graph, parent: int, child: int) -> int:
    """+1 if having this edge brings the network nearer to the prior network, and -1 if not."""
    return 1 if holds(graph.favoured, child, parent) else -1


@inline
def _unite(sets: WordMatrix, owner: int, source: int) -> None:
    words = sets.shape[1]
    for word in range(0, words - 7, 8):
        store(
            sets,
            owner * words + word,
            load(sets, owner * words + word, 8) | load(sets, source * words + word, 8),
        )
    for word in range(words & -8, words):
        sets[np.uint64(owner), word] |= sets[np.uint64(source), word]


@subroutine
def _connect(graph: Graph, parent: int, child: int) -> None:
    """Relate the child's new ancestors to the parent's new descendants. Both go in the spare sets first."""
    spare, words = graph.parents.shape
    for word in range(words):
        graph.ancestors[spare, word] = graph.ancestors[parent, word] & ~graph.ancestors[child, word]
        graph.descendants[spare, word] = graph.descendants[child, word] & ~graph.descendants[parent, word]
    for word in range(words):
        above, below = graph.ancestors[spare, word], graph.descendants[spare, word]
        while above:
            _unite(graph.descendants, 64 * word + lowest_one(above), spare)
            above &= above - np.uint64(1)
        while below:
            _unite(graph.ancestors, graph.places.variable[64 * word + lowest_one(below)], spare)
            below &= below - np.uint64(1)


@inline
def add_edge(graph: Graph, parent: int, child: int) -> None:
    flip(graph.parents, child, parent)
    graph.parent_count[child] += 1
    if not holds(graph.ancestors, child, parent):
        _connect(graph, parent, child)


@inline
def _isolate(graph: Graph) -> None:
    size, words = graph.parents.shape
    for variable in range(size):
        for word in range(words):
            graph.descendants[variable, word] = graph.ancestors[variable, word] = 0
        graph.descendants[variable, words - 1] = ~np.uint64(1) << np.uint64(size - 1 & 63)
        flip(graph.descendants, variable, graph.places.place[variable])
        flip(graph.ancestors, variable, variable)


@inline
def clear(graph: Graph) -> None:
    graph.parents[:] = 0
    graph.parent_count[:] = 0
    _isolate(graph)


@inline
def count_members(sets: WordMatrix, owner: int) -> int:
    total = 0
    for word in range(sets.shape[1]):
        total += popcount(sets[owner, word])
    return total


@inline
def sort_parents_first(graph: Graph, order: Integers) -> None:
    """A counting sort by the number of ancestors."""
    places = graph.scratch
    places[:] = 0
    for variable in range(len(order)):
        places[count_members(graph.ancestors, variable)] += 1
    for count in range(len(order)):
        places[count + 1] += places[count]
    for variable in range(len(order)):
        fewer = count_members(graph.ancestors, variable) - 1
        order[places[fewer]] = variable
        places[fewer] += 1


@inline
def _inherit(graph: Graph, child: int, downwards: bool) -> None:
    """Give a child its parents' ancestors, or its parents its descendants."""
    for word in range(graph.parents.shape[1]):
        left = graph.parents[child, word]
        while left:
            parent = 64 * word + lowest_one(left)
            left &= left - np.uint64(1)
            if downwards:
                _unite(graph.ancestors, child, parent)
            else:
                _unite(graph.descendants, parent, child)


@inline
def delete_edge(graph: Graph, parent: int, child: int, order: Integers) -> None:
    """`order` is room for one number a variable."""
    flip(graph.parents, child, parent)
    graph.parent_count[child] -= 1
    sort_parents_first(graph, order)
    _isolate(graph)
    for i in range(len(order)):
        _inherit(graph, order[i], True)
        _inherit(graph, order[len(order) - 1 - i], False)
