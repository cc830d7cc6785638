"""Keys for the numbers that users' objectives return.

A key has two words: the nearest float's bits, arranged to order as integers do, and what a large
integer exceeds that float by. So floats and integers mix freely, and neither loses a digit.
"""

import math
import reprlib
import struct
from typing import Any

import numpy as np

from hboa.errors import InputError
from hboa.kernels.layout import Keys
from hboa.problems.base import Key

_NAN = -(2**63)
_MAGNITUDE = 2**63 - 1
_EXACT = 2**53  # floats hold every integer up to here
_INTEGER_BITS = 116


def to_keys(values: Any, minimize: bool) -> Keys:
    """One key for each number in a list or a flat array. NaN is lowest in either direction."""
    try:
        array = np.asarray(values)
    except ValueError:  # numbers among sequences
        array = None
    keys = np.zeros((len(values), 2), np.int64)
    if array is not None and array.ndim == 1 and array.dtype.kind in "biuf" and array.itemsize <= 8:
        floats = array.astype(np.float64)
        unsure = np.flatnonzero(np.abs(floats) >= _EXACT).tolist()
    else:
        floats, unsure = np.empty(len(values)), list(range(len(values)))
    if unsure:
        items = list(values)
        nearest, excess = zip(*(_split(items[i]) for i in unsure), strict=True)
        floats[unsure], keys[unsure, 1] = nearest, excess
        keys *= -1 if minimize else 1
    bits = (0.0 - floats if minimize else floats + 0.0).view(np.int64)  # either way -0.0 becomes 0.0
    keys[:, 0] = bits ^ ((bits >> 63) & _MAGNITUDE)
    keys[np.isnan(floats), 0] = _NAN
    return keys


def to_value(key: Key, minimize: bool) -> float:
    """The number that has this key. A whole number comes back as an int."""
    bits, excess = key
    if bits == _NAN:
        return math.nan
    (value,) = struct.unpack("d", struct.pack("q", bits ^ ((bits >> 63) & _MAGNITUDE)))
    if value.is_integer() and (excess or abs(value) < 2**64):
        value = int(value) + excess
    return -value if minimize else value


def _split(value: Any) -> tuple[float, int]:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, float):
        return value, 0
    if not isinstance(value, int):
        raise InputError(
            f"the objective must give one int or float for a solution, not {reprlib.repr(value)} "
            f"({type(value).__name__})"
        )
    if value.bit_length() > _INTEGER_BITS:
        raise InputError(f"the objective gave an integer of over {_INTEGER_BITS} bits; return a float")
    return float(value), value - int(float(value))
