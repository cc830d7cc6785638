"""How much memory a run needs, known before it starts."""

import math

from hboa.engine.settings import Settings

_PROCESS = 250 * 2**20  # Python, NumPy and numba


def peak_bytes(size: int, population: int, settings: Settings) -> int:
    """An estimate from above for the test problems. Models with far more leaves take more."""
    selected = settings.selected_count(population)
    member = 6 * 64 * math.ceil(size / 512) + 4 * settings.tournament_size + 128
    # Leaves for each variable. Chance gives a large problem's trees one for every twenty or thirty solutions.
    leaves = 16 + min(selected // 16, 2 * size)
    if settings.model == "tables":
        leaves = 32 if settings.penalty else 2 ** (settings.max_parents or 0)
    rooms, lists = (4, 4 * selected) if settings.model == "trees" else (leaves, 0)
    variable = rooms * (selected // 8 + 8 * size + 1024) + lists + 128 * leaves
    return _PROCESS + population * member + size * variable
