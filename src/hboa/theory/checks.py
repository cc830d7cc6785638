"""Checks on the models' arguments."""

from collections.abc import Iterable
from numbers import Integral, Real

from hboa.errors import InputError

MAX_VARIANCE = 1e7  # above this, rounding error would reach the sixth digit of D
MAX_TOURNAMENT_SIZE = 1024
MAX_COUNT = 10**15


def number(name: str, value: float, low: float, high: float) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not low <= value <= high:
        raise InputError(f"{name}: use a number from {low:g} to {high:g}, not {value!r}")
    return float(value)


def count(name: str, value: int, low: int, high: int = MAX_COUNT) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= value <= high:
        raise InputError(f"{name}: use a whole number from {low} to {high:g}, not {value!r}")
    return int(value)


def choice(name: str, value: str, choices: Iterable[str]) -> str:
    if str(value).lower() not in choices:
        raise InputError(f"{name}: use {' or '.join(choices)}, not {value!r}")
    return value.lower()


def variance(name: str, value: float) -> float:
    return number(name, value, 1 / MAX_VARIANCE, MAX_VARIANCE)


def tournament(value: int) -> int:
    return count("tournament_size", value, 2, MAX_TOURNAMENT_SIZE)
