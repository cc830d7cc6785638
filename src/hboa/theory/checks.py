"""Checks on the models' arguments."""

from hboa.checks import checked_number

MAX_VARIANCE = 1e7  # above this, rounding error would reach the sixth digit of D
MAX_TOURNAMENT_SIZE = 1024
MAX_COUNT = 10**15


def number(name: str, value: float, low: float, high: float) -> float:
    return checked_number(name, value, float, low, high)


def count(name: str, value: int, low: int, high: int = MAX_COUNT) -> int:
    return checked_number(name, value, int, low, high)


def variance(name: str, value: float) -> float:
    return number(name, value, 1 / MAX_VARIANCE, MAX_VARIANCE)


def tournament(value: int) -> int:
    return count("tournament_size", value, 2, MAX_TOURNAMENT_SIZE)
