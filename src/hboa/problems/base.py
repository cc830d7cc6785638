"""What the engine needs of an objective."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from hboa.errors import InputError
from hboa.kernels.layout import Keys, Rows, pack

Key = tuple[int, ...]


class Problem(ABC):
    """An objective over bit strings. The engine sees only keys, which order solutions exactly."""

    name: str
    size: int
    minimize: bool = False
    optimum_key: Key | None = None  # a run is solved by any key that is at least this
    only_optimum: Rows | None = None  # one row, where no other solution reaches the optimum

    @abstractmethod
    def keys(self, rows: Rows) -> Keys:
        """A new C-ordered array with one key per row. Greater is better, also when minimising."""

    @abstractmethod
    def value(self, key: Key) -> float:
        """The objective, in its own sign and units, of a solution with this key."""

    @property
    def optimum(self) -> float | None:
        return None if self.optimum_key is None else self.value(self.optimum_key)

    def __call__(self, bits: ArrayLike) -> float:
        solution = np.asarray(bits)
        if solution.shape != (self.size,) or not np.isin(solution, (0, 1)).all():
            raise InputError(f"{self.name} takes a sequence of {self.size} bits, each 0 or 1")
        return self.value(tuple(self.keys(pack([solution]))[0].tolist()))

    def __repr__(self) -> str:
        return f"<problem {self.name} of {self.size} bits>"
