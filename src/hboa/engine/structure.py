"""Learning a network's structure: the room that the search kernels work in, and the calls to them."""

import math

import numpy as np

from hboa.engine.crew import new_board, together
from hboa.engine.settings import MAX_TABLE_PARENTS, Settings
from hboa.kernels.counting import COUNTER_BITS, Counter, assist, dismiss_assistants
from hboa.kernels.graph import Graph
from hboa.kernels.layout import Columns, Rows, Words, aligned, on_huge_pages
from hboa.kernels.leaves import FULL, RECORD_WIDTH, STEPS, Leaves
from hboa.kernels.sampling import Network
from hboa.kernels.scores import new_score
from hboa.kernels.search import Search, begin, finish
from hboa.kernels.tables import grow_tables
from hboa.kernels.trees import grow_trees

_LEAST_SHARE = 2**16  # words of columns that a thread must count to pay for its meetings


def _integers(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.int64)


class StructureSearch:
    """Learns from whatever `rows` and `columns` hold when it is called. The last row is all zeros."""

    def __init__(
        self, rows: Rows, columns: Columns, present: Words, settings: Settings, threads: int
    ) -> None:
        size, selected = len(columns), len(rows) - 1
        self._model = settings.model
        self._score = new_score(settings.metric, selected, settings.penalty, settings.prior_strength)
        self._counter = _new_counter(rows, columns, threads)
        self._graph = _new_graph(size, settings)
        self._search = Search(
            present=present,
            selected=selected,
            totals=np.zeros_like(self._counter.ones[:1]),
            start=np.array(settings.start_network, np.int64).reshape(-1, 2),
            gains=_integers(size),
            changes=_integers(size, 2),
            table_parents=_integers(size, MAX_TABLE_PARENTS),
            table=np.empty(2**MAX_TABLE_PARENTS, np.int64),
            estimates=np.full(64 * math.ceil(size / 64), -np.inf, np.float32),
        )
        self._leaves = self._new_leaves(32 * size, 256 * size)

    def _new_leaves(self, capacity: int, steps: int) -> Leaves:
        size, words = self._counter.columns.shape
        return Leaves(
            records=aligned((capacity, RECORD_WIDTH), np.int64),
            masks=on_huge_pages((capacity, words)),
            counts=on_huge_pages((2 * capacity, 16 * math.ceil(size / 16)), np.uint32),
            first=_integers(size),
            step_count=_integers(size),
            steps=np.empty((steps, 4), np.int64),
            usage=_integers(4),
            queue=aligned((capacity, 4), np.int64),
            unrated=_integers(capacity),
        )

    def __call__(self) -> Network:
        together(self._counter.board, self._work)
        while self._leaves.usage[FULL]:
            self._leaves = self._new_leaves(2 * len(self._leaves.records), 2 * len(self._leaves.steps))
            together(self._counter.board, self._work)
        size, steps = len(self._graph.parents), self._leaves.usage[STEPS]
        network = Network(_integers(size), _integers(size + 1), _integers(steps, 4), _integers(steps + size))
        finish(self._leaves, self._graph, network)
        network.order[:] = network.order.argsort()
        return network

    def _work(self, thread: int) -> None:
        if thread:
            return assist(self._counter, thread)
        state = (self._search, self._leaves, self._counter, self._graph)
        try:
            begin(*state)
            if self._model == "tables":
                grow_tables(*state, self._score)
            else:
                grow_trees(*state, self._score, self._model == "graphs")
        finally:
            if len(self._counter.board) > 1:
                dismiss_assistants(self._counter)


def _new_counter(rows: Rows, columns: Columns, threads: int) -> Counter:
    size, words = columns.shape
    board = new_board(threads, columns.size, _LEAST_SHARE)
    row_limit = columns.size // (8 + 2 * rows.shape[1])
    return Counter(
        rows=rows,
        columns=columns,
        words=8 * math.ceil((len(rows) - 1) / 512),
        masks=aligned((2, words)),
        board=board,
        row_limit=row_limit,
        ones=aligned((len(board), 64 * rows.shape[1]), np.uint32),
        members=aligned((len(board), min(row_limit, len(rows)) + 128), np.uint32),
        pending=aligned((len(board), 2 * (words + 8))),
        planes=aligned((len(board), 8 * COUNTER_BITS)),
    )


def _new_graph(size: int, settings: Settings) -> Graph:
    parents, descendants, ancestors, favoured = np.zeros((4, size + 1, math.ceil(size / 64)), np.uint64)
    for parent, child in settings.prior_network:
        favoured[child, parent // 64] |= np.uint64(1 << parent % 64)
    unlimited = MAX_TABLE_PARENTS if settings.model == "tables" else size
    limit = unlimited if settings.max_parents is None else settings.max_parents
    return Graph(parents[:size], descendants, ancestors, favoured, _integers(size), limit)
