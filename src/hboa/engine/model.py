"""The Bayesian network that stands between the selected solutions and their offspring."""

import numpy as np

from hboa.engine.crew import new_board, together
from hboa.engine.settings import Edges, Settings
from hboa.engine.structure import LEAST_SHARE, StructureSearch
from hboa.kernels.layout import (
    BLOCK_WORDS,
    Indices,
    Rows,
    Seed,
    aligned,
    column_words,
    on_huge_pages,
    row_words,
)
from hboa.kernels.rows import take_rows
from hboa.kernels.sampling import (
    CERTAIN,
    MERGE,
    PARENT,
    VARIABLE,
    Network,
    learn_parameters,
    sample,
)
from hboa.kernels.transpose import fill_columns, fill_rows, new_tile


class Model:
    """It starts with no edges, and with the first population's chances."""

    def __init__(self, size: int, selected: int, settings: Settings, threads: int) -> None:
        self._rows = on_huge_pages((selected + 1, row_words(size)))
        self._columns = on_huge_pages((size, column_words(selected)))
        self._present = aligned((column_words(selected),))
        marks = np.packbits(np.ones(selected, bool), bitorder="little")
        self._present.view(np.uint8)[: len(marks)] = marks
        self._members = np.zeros(selected, np.uint32)  # of the population, one for each row
        self._samples = self._columns
        self._tile = new_tile()
        self._search = StructureSearch(self._rows, self._columns, self._present, settings, threads)
        self._board = new_board(threads, self._columns.size, LEAST_SHARE)
        self._most_leaves = 0
        chances = np.full(size, np.multiply(settings.initial_bias, CERTAIN)).astype(np.int64)
        self.adopt(
            Network(np.arange(size), np.zeros(size + 1, np.int64), np.zeros((0, 4), np.int64), chances)
        )

    def adopt(self, network: Network) -> None:
        self.network = network
        leaves = int((network.first_step[1:] - network.first_step[:-1]).max()) + 1
        if leaves > self._most_leaves:
            self._most_leaves = 2 * leaves
            self._masks = list(aligned((len(self._board), 2 * leaves, BLOCK_WORDS)))
            self._sums = list(aligned((len(self._board), 2 * leaves, 8)))
            self._listed = list(aligned((len(self._board), 2 * leaves, 4), np.int64))

    def observe(self, rows: Rows, selected: Indices) -> None:
        self._members = selected
        take_rows(rows, selected, self._rows)
        fill_columns(self._rows[:-1], self._columns, self._tile)

    def learn_structure(self) -> None:
        """With its parameters, which the search counts on its way."""
        self.adopt(self._search(self._members))

    def learn_parameters(self) -> None:
        shared, threads = (self.network, self._columns, self._present), len(self._board)
        together(self._board, lambda i: learn_parameters(*shared, self._masks[i], self._sums[i], i, threads))

    def sample(self, seed: Seed, generation: int, rows: Rows) -> None:
        """Fill `rows`. This may overwrite what was observed."""
        if self._samples.shape[1] != column_words(len(rows)):
            self._samples = aligned((len(self._columns), column_words(len(rows))))
        shared, threads = (self.network, seed, generation, self._samples), len(self._board)
        together(self._board, lambda i: sample(*shared, self._masks[i], self._listed[i], i, threads))
        fill_rows(self._samples, rows, self._tile)

    def edges(self) -> Edges:
        steps = self.network.steps[: self.network.first_step[-1]]
        pairs = steps[steps[:, PARENT] != MERGE][:, [PARENT, VARIABLE]]
        return tuple(sorted({(parent, child) for parent, child in pairs.tolist()}))
