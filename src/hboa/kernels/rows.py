"""Reading and copying packed rows."""

from typing import Any

import numpy as np

from hboa.kernels.jit import inline, kernel
from hboa.kernels.layout import Indices, Rows, Words
from hboa.kernels.vectors import join, load, store


@inline
def load_rows(rows: Rows, members: Indices, at: int, width: int, offset: int) -> Any:
    """Eight words: 8 / `width` whole rows from `members[at:]`, or part of one row if `width` is 8."""
    at = np.uint64(at)
    if width == 8:
        return load(rows, members[at] * rows.shape[1] + offset, 8)
    if width == 4:
        return join(load(rows, 4 * members[at], 4), load(rows, 4 * members[at + np.uint64(1)], 4))
    if width == 2:
        return join(_two_rows_of_2(rows, members, at), _two_rows_of_2(rows, members, at + np.uint64(2)))
    return join(_four_rows_of_1(rows, members, at), _four_rows_of_1(rows, members, at + np.uint64(4)))


@inline
def _two_rows_of_2(rows: Rows, members: Indices, at: np.uint64) -> Any:
    return join(load(rows, 2 * members[at], 2), load(rows, 2 * members[at + np.uint64(1)], 2))


@inline
def _four_rows_of_1(rows: Rows, members: Indices, at: np.uint64) -> Any:
    low = join(load(rows, members[at], 1), load(rows, members[at + np.uint64(1)], 1))
    return join(
        low, join(load(rows, members[at + np.uint64(2)], 1), load(rows, members[at + np.uint64(3)], 1))
    )


@inline
def copy_row(source: Rows, member: int, target: Rows, place: int) -> None:
    words = source.shape[1]
    if words == 1:
        store(target, place, load(source, member, 1))
    elif words == 2:
        store(target, 2 * place, load(source, 2 * member, 2))
    else:
        for word in range(0, words, 4):
            store(target, place * words + word, load(source, member * words + word, 4))


@kernel
def take_rows(source: Rows, members: Indices, target: Rows) -> None:
    for place in range(len(members)):
        copy_row(source, np.int64(members[place]), target, place)


@kernel
def has_lost_a_bit(rows: Rows, wanted: Words) -> bool:
    """Whether some bit of `wanted` is in no row."""
    for word in range(len(wanted)):
        missing = ~np.uint64(0)
        for member in range(len(rows)):
            missing &= rows[member, word] ^ wanted[word]
            if not missing:
                break
        if missing:
            return True
    return False


@kernel
def has_converged(rows: Rows, size: int, tolerance: int) -> bool:
    """Whether, in every variable, at most `tolerance` rows have the rarer value."""
    for variable in range(size):
        word, shift = np.uint64(variable >> 6), np.uint64(variable & 63)
        ones = 0
        for member in range(len(rows)):
            ones += np.int64((rows[member, word] >> shift) & np.uint64(1))
            if member & 63 == 0 and min(ones, member + 1 - ones) > tolerance:
                return False
        if min(ones, len(rows) - ones) > tolerance:
            return False
    return True
