"""How long a wrongly modelled block survives. Equation numbers are the 2005 paper's (its section 4)."""

import math

from hboa.theory import checks
from hboa.theory.blocks import block_count, block_fitness, block_variance, signal


def schema_variance(problem: str, size: int) -> float:
    """sigma_H^2 in eq. 4. An allele's variance is that of its main effect, d^2 / 4."""
    other_alleles = block_fitness(problem).ndim - 1
    other_blocks = block_count(problem, size) - 1
    return other_blocks * block_variance(problem) + other_alleles * signal(problem) ** 2 / 4


def decision_probability(signal: float, schema_variance: float, *, approximate: bool = False) -> float:
    """Eq. 3, or eq. 3 with eq. 8: the chance that the fitter schema wins a binary tournament."""
    lead = _lead(signal, schema_variance)
    return 1 / 2 + lead / math.sqrt(math.pi) if approximate else (1 + math.erf(lead)) / 2


def absorption_time(
    signal: float, schema_variance: float, population: int, *, approximate: bool = False
) -> float:
    """t_A, the tournaments until one of two schemata takes over: eqs 5 to 7, or eqs 9 and 10."""
    lead = _lead(signal, schema_variance)
    half = checks.count("population", population, 2) / 2
    if approximate:
        return half * math.sqrt(math.pi) / (2 * lead) if lead else math.inf
    drift = math.erf(lead)  # 2p - 1, so that the bracket in eq. 6 is tanh(N / 2 atanh(drift))
    if drift in (0, 1):
        return half if drift else half**2
    return half / drift * math.tanh(half * math.atanh(drift))


def structure_building_period(problem: str, size: int, population: int | None = None) -> float:
    """The bound on t_sb, in generations: eq. 12 or, given a population, eqs 4 and 6 in eq. 11."""
    if population is None:
        deviation = math.sqrt(block_count(problem, size) * block_variance(problem))
        return math.sqrt(math.pi) / 2 * deviation / signal(problem)
    return absorption_time(signal(problem), schema_variance(problem, size), population) / population


def predicted_speedup(size: int, known_size: int, known_speedup: float) -> float:
    """Eq. 13, which gives no constant: the speedup at `size`, scaled from one that was measured."""
    growth = checks.count("size", size, 1) / checks.count("known_size", known_size, 1)
    return checks.number("known_speedup", known_speedup, 0, checks.MAX_COUNT) * math.sqrt(growth)


def _lead(signal: float, schema_variance: float) -> float:
    """|d| / (2 sigma_H), whose error function is 2p - 1."""
    gap = abs(checks.number("signal", signal, -checks.MAX_COUNT, checks.MAX_COUNT))
    variance = checks.number("schema_variance", schema_variance, 1 / checks.MAX_COUNT, checks.MAX_COUNT)
    return gap / (2 * math.sqrt(variance))
