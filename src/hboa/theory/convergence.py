"""Time to convergence (section 5)."""

import math
from statistics import NormalDist

from hboa.theory import checks


def truncation_intensity(share: float = 0.5) -> float:
    """I in eq. 69 for truncation that keeps this share of a population with normal fitness."""
    kept = checks.number("share", share, 1e-9, 1 - 1e-9)
    normal = NormalDist()
    return normal.pdf(normal.inv_cdf(kept)) / kept


def generations_to_convergence(size: int, intensity: float, initial_frequency: float = 0.5) -> float:
    """Eq. 68, which assumes that the offspring replace the whole population."""
    distance = math.pi / 2 - math.asin(2 * checks.number("initial_frequency", initial_frequency, 0, 1) - 1)
    return (
        distance * math.sqrt(checks.count("size", size, 1)) / checks.number("intensity", intensity, 1e-9, 100)
    )
