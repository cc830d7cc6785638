"""Learning a network's structure: the room that the search kernels work in, and the calls to them."""

import math

import numpy as np

from hboa.engine.crew import new_board, together
from hboa.engine.settings import MAX_TABLE_PARENTS, Settings
from hboa.kernels.counting import COUNTER_BITS, Counter
from hboa.kernels.graph import Graph
from hboa.kernels.layout import Columns, Rows, Words, aligned, on_huge_pages
from hboa.kernels.pool import END, FREE, FULL, NONE, RECORD_WIDTH, ROOMS, USAGE_WIDTH, Leaves
from hboa.kernels.sampling import Network
from hboa.kernels.scores import new_score
from hboa.kernels.search import Search, begin, finish
from hboa.kernels.tables import grow_tables
from hboa.kernels.trees import EAGER, IN_TURN, WITH_MERGES, grow_trees

LEAST_SHARE = 2**15  # words of columns that pay for a thread
SMALL_SHARE = 64  # a tree's leaf is small with one in this many of the selected solutions


def _integers(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.int64)


class StructureSearch:
    """Learns from whatever `rows` and `columns` hold when it is called. The last row is all zeros."""

    def __init__(
        self, rows: Rows, columns: Columns, present: Words, settings: Settings, threads: int
    ) -> None:
        size, selected = len(columns), len(rows) - 1
        self._model = settings.model
        self._way = EAGER if settings.max_parents is None and not settings.prior_strength else IN_TURN
        self._small = selected // SMALL_SHARE if settings.model == "trees" else -1
        self._score = new_score(settings.metric, selected, settings.penalty, settings.prior_strength)
        self._graph = _new_graph(size, settings)
        self._board = new_board(threads, columns.size, LEAST_SHARE)
        self._owner = np.arange(size) // 8 % len(self._board)  # eight at a time, which fill a cache line
        self._counters = [_new_counter(rows, columns) for _ in self._board]
        start = np.array(settings.start_network, np.int64).reshape(-1, 2)
        shared = (present, start, _integers(size), _integers(size, 2), _integers(size, MAX_TABLE_PARENTS))
        padded = 64 * math.ceil(size / 64)
        self._searches = [
            Search(
                *shared,
                np.flatnonzero(self._owner == thread),
                np.empty(2**MAX_TABLE_PARENTS, np.int64),
                aligned((1, padded), np.uint32),
                aligned((padded,), np.float32),
            )
            for thread in range(len(self._board))
        ]
        # By kind of space, for each thread. Untouched memory is free, and running out costs a second try.
        variables = len(self._searches[0].variables)
        splits = 16 + min(selected // 16, 4 * size)
        rooms = 8 if settings.model == "trees" else 32
        listed = min(variables * selected, 2**28) + 2 * selected + 16
        self._reserve(variables * np.array([splits, rooms, 0, splits]) + np.array([0, 0, listed, 0]))

    def _reserve(self, shares: np.ndarray) -> None:
        threads, (size, words) = len(self._board), self._counters[0].columns.shape
        self._shares, self._unused = shares, _integers(threads, USAGE_WIDTH)
        self._unused[:, :END] = np.arange(threads)[:, None] * shares
        self._unused[:, ROOMS] += threads
        self._unused[:, END:FREE] = self._unused[:, :END] + shares
        self._unused[:, FREE:FULL] = NONE
        records, rooms, listed, steps = self._unused[-1, END:FREE].tolist()
        allocate = on_huge_pages if size * words >= LEAST_SHARE // 4 else aligned
        self._queue = np.empty((3 * records + size + 4, 4), np.int64)
        self._leaves = Leaves(
            records=np.empty((records, RECORD_WIDTH), np.int64),
            masks=allocate((rooms, words)),
            counts=allocate((2 * rooms, self._searches[0].totals.shape[1]), np.uint32),
            listed=np.empty(listed, np.uint32),
            steps=np.empty((steps, 4), np.int64),
            usage=aligned(self._unused.shape, np.int64),
            small=self._small,
            first=_integers(size),
            step_count=_integers(size),
            owner=self._owner,
        )

    def __call__(self) -> Network:
        while not self._try():
            used = (self._leaves.usage[:, :END] - self._unused[:, :END]).max(axis=0)
            is_tight = 2 * used > self._shares
            self._reserve(self._shares * np.where(is_tight | ~is_tight.any(), 4, 1))
        size, steps = len(self._graph.parents), self._leaves.step_count.sum()
        network = Network(_integers(size), _integers(size + 1), _integers(steps, 4), _integers(steps + size))
        finish(self._leaves, self._graph, network)
        return network

    def _try(self) -> bool:
        self._leaves.usage[:] = self._unused
        together(self._board, self._work)
        return not self._leaves.usage[:, FULL].any()

    def _work(self, thread: int) -> None:
        state = (self._searches[thread], self._leaves, self._counters[thread], self._graph)
        begin(*state, self._board, thread)
        if self._model != "tables":
            way = WITH_MERGES if self._model == "graphs" else self._way
            grow_trees(*state, self._board, thread, self._score, self._queue, way)
        elif thread == 0:
            grow_tables(*state, self._score)


def _new_counter(rows: Rows, columns: Columns) -> Counter:
    words = columns.shape[1]
    row_limit = max(16, (columns.size - 2400) // (4 + 2 * rows.shape[1]))  # as measured on a Zen 5
    starts = aligned((len(rows) + 128,), np.uint32)
    return Counter(
        rows,
        columns,
        row_limit,
        aligned((2, words)),
        starts,
        aligned((8 * COUNTER_BITS,)),
    )


def _new_graph(size: int, settings: Settings) -> Graph:
    parents, descendants, ancestors, favoured = np.zeros((4, size + 1, math.ceil(size / 64)), np.uint64)
    for parent, child in settings.prior_network:
        favoured[child, parent // 64] |= np.uint64(1 << parent % 64)
    unlimited = MAX_TABLE_PARENTS if settings.model == "tables" else size
    limit = unlimited if settings.max_parents is None else settings.max_parents
    return Graph(
        parents[:size], descendants, ancestors, favoured, _integers(size), limit, _integers(size + 1)
    )
