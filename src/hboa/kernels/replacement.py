"""Replacement. Restricted tournaments (2005, section 2.1) are exactly as if held one offspring at a time."""

from typing import NamedTuple

import numpy as np

from hboa.kernels.crew import MESSAGE, meet, share
from hboa.kernels.distances import hamming_distances, repeated
from hboa.kernels.jit import inline, kernel
from hboa.kernels.layout import Indices, IntegerMatrix, Keys, Rows, Seed
from hboa.kernels.ordering import is_better
from hboa.kernels.random import EIGHT_DRAWS, REPLACEMENT, sixteen_indices, states_from, stream_for
from hboa.kernels.rows import copy_row
from hboa.kernels.vectors import least_lane, load, minimum, store

NOWHERE = 2**32 - 1


class Windows(NamedTuple):
    size: int
    places: Indices  # 0, 1, ... up to the size, then NOWHERE
    members: Indices  # room for two windows: the next one is drawn while this one is searched


@inline
def _admit(rows: Rows, keys: Keys, place: int, offspring: Rows, offspring_keys: Keys, child: int) -> None:
    copy_row(offspring, child, rows, place)
    store(keys, place * keys.shape[1], load(offspring_keys, child * keys.shape[1], 1))
    for word in range(1, keys.shape[1]):
        keys[place, word] = offspring_keys[child, word]


@inline
def _tournaments(
    rows: Rows,
    keys: Keys,
    offspring: Rows,
    offspring_keys: Keys,
    windows: Windows,
    stream: np.uint64,
    board: IntegerMatrix,
    thread: int,
    width: int,
) -> None:
    spare, members = len(rows) - 1, windows.members
    start, stop = share(windows.size, 16, board, thread)
    current, upcoming = 0, len(members) // 2
    for child in range(-1, len(offspring)):  # the first turn only draws a window
        states = states_from(stream, (child + 1) * ((windows.size + 1) >> 1) + (start >> 1))
        own = repeated(offspring, max(child, 0), width)
        best = load(windows.places, 0, 16) | NOWHERE
        for at in range(start, stop, 16):
            distances = hamming_distances(rows, members, current + at, width, own, offspring, max(child, 0))
            best = minimum(best, distances | load(windows.places, at, 16))
            store(members, upcoming + at, sixteen_indices(states, spare) * width)
            states += EIGHT_DRAWS
        # The least distance wins, and then the first place in the window.
        winner = least_lane(best)
        winner = (winner << 32) + members[np.uint64(current + min(winner & 0xFFFF, windows.size))] // width
        current, upcoming = upcoming, current
        if len(board) > 1:
            board[thread, MESSAGE] = winner
            meet(board, thread)
            for other in range(len(board)):
                winner = np.int64(min(np.uint64(winner), np.uint64(board[other, MESSAGE])))
        if thread == 0 and child >= 0:
            nearest = winner & 0xFFFFFFFF
            wins = is_better(offspring_keys, child, keys, nearest)
            _admit(
                rows, keys, spare + ((nearest - spare) & -np.int64(wins)), offspring, offspring_keys, child
            )
        meet(board, thread)


@kernel
def restricted_tournaments(
    rows: Rows,
    keys: Keys,
    offspring: Rows,
    offspring_keys: Keys,
    seed: Seed,
    generation: int,
    windows: Windows,
    board: IntegerMatrix,
    thread: int,
) -> None:
    """Each thread searches its part of every window. `rows` and `keys` end in a spare for the losers."""
    stream = stream_for(seed, generation, REPLACEMENT)
    if rows.shape[1] == 1:
        _tournaments(rows, keys, offspring, offspring_keys, windows, stream, board, thread, 1)
    elif rows.shape[1] == 2:
        _tournaments(rows, keys, offspring, offspring_keys, windows, stream, board, thread, 2)
    elif rows.shape[1] == 4:
        _tournaments(rows, keys, offspring, offspring_keys, windows, stream, board, thread, 4)
    else:
        _tournaments(rows, keys, offspring, offspring_keys, windows, stream, board, thread, 8)


@kernel
def replace_members(rows: Rows, keys: Keys, offspring: Rows, offspring_keys: Keys, members: Indices) -> None:
    for child in range(len(offspring)):
        _admit(rows, keys, np.int64(members[child]), offspring, offspring_keys, child)
