"""How much memory a run needs, known before it starts."""

import math

from hboa.engine.settings import Settings

_PROCESS = 250 * 2**20  # Python, NumPy and numba
_LIVE_LEAVES = 16  # per variable: twice what the test problems reach


def peak_bytes(size: int, population: int, settings: Settings) -> int:
    """An estimate from above for the test problems. Models with far more leaves take more."""
    leaves = _LIVE_LEAVES if settings.model == "trees" else 4 * _LIVE_LEAVES
    if settings.model == "tables" and settings.max_parents is not None and not settings.penalty:
        leaves = 2**settings.max_parents
    solution = 64 * math.ceil(size / 512)
    member = 6 * solution + 4 * settings.tournament_size + 128
    leaf = settings.selected_count(population) // 8 + 8 * size + 1024
    return _PROCESS + population * member + size * leaves * leaf
