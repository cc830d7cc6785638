"""The objective and the modes that the tests of the library share."""

import numpy as np
import pytest

WORTH = np.array([4, 3, 2, 1, 0, 5])
MODES = [
    {},
    {"hill_climber": False},
    {"population": 150, "t_sb": 3},
    {"population": 40, "hill_climber": True},
    {"algorithm": "boa"},
]
every_mode = pytest.mark.parametrize("mode", MODES, ids=str)


def trap(x):
    return WORTH[x.reshape(*x.shape[:-1], -1, 5).sum(axis=-1)].sum(axis=-1)


class Counted:
    """The trap, but its call number `at` does something else first."""

    def __init__(self, at=None, action=None):
        self.values, self.at, self.action = [], at, action

    def __call__(self, x):
        if len(self.values) + 1 == self.at:
            self.at = None
            self.action()
        self.values.append(trap(x))
        return self.values[-1]


def whole(result):
    return result.as_dict(), result.history.values.tolist()
