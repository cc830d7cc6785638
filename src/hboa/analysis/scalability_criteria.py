# ruff: noqa: RUF001
"""Claims B1 to B11 of the 2001 paper: what is estimated, the paper's value, and the rule for a verdict."""

import math

from hboa.analysis.verdicts import Criterion, Exponent, Within

RATIO_RANGE = (1e4, 1e12)  # of 1/2D, for B1
VERDICT_VARIANCES = (1e3, 1e5)  # clear of the poles, and large enough to show the asymptotes
LIKELY_VARIANCES = (6.3, 14000.0)  # found by searching for the range that gives section 4.5's exponents
POINTS_PER_FIT = 20
EQ68_MARGIN = 1.25
MANY_MORE = 2.0
CONVERGENCE_PROBLEMS = ("onemax", "dec3", "trap5")
NETWORK_PROBLEMS = ("onemax", "trap5")
SCALING_STOPS = {"scalability": "optimum", "theory": "convergence"}  # where each section's runs end
SCALING_MEASURES = ("population", "generations", "evaluations")

_B1 = "N_crit grows as (1/2D)^1.05"
_B2 = "D falls as σ^-2 for dependent bits, and as σ^-4 for independent ones"
_B3 = "N_crit grows as n^1.05 for dependent bits, and as n^2.1 for independent ones"
_B4 = "A finite population needs more, but still about linearly in n"
_B5 = "From s = 2 to 16, the exponents of N_crit go from 1.035 to 1.242, and from 1.974 to 1.572"
_B6 = "K2 finds dependencies with smaller populations than BIC"
_B7 = "Generations to convergence grow as √n and follow eq. 68"
_B8 = "BOA needs a population of O(n^1.05) and O(n^1.55) evaluations"
_B9 = "With exponentially scaled blocks, generations grow as n and evaluations as O(n^2)"
_B10 = "The range of populations that find true dependencies and no false ones widens with n and with s"
_B11 = "In finite populations K2 adds many more false edges than BIC"


def _grows_as(claim: str, statement: str, quantity: str, value: float, part: str = "") -> Criterion:
    return Criterion(claim, statement, f"exponent of {quantity}", f"{value:g}", Exponent(value, value), part)


def _bounded_by(claim: str, statement: str, quantity: str, bound: float) -> Criterion:
    rule = Exponent(-math.inf, bound)
    return Criterion(claim, statement, f"exponent of {quantity} in n", f"at most {bound:g}", rule, quantity)


POWER_LAW = _grows_as("B1", _B1, "N_crit in 1/2D", 1.05)
ENTROPY_DECAY = {
    pair: _grows_as("B2", _B2, f"D in σ, {pair} bits", value, pair)
    for pair, value in {"dependent": -2, "independent": -4}.items()
}
CRITICAL_GROWTH = {
    pair: _grows_as("B3", _B3, f"N_crit in σ², {pair} bits", value, pair)
    for pair, value in {"dependent": 1.05, "independent": 2.1}.items()
}
FINITE_EXCESS = Criterion("B4", _B4, "finite N over exact N_crit, s = 2", "above 1", Within(low=1), "excess")
FINITE_GROWTH = _grows_as("B4", _B4, "finite N in n, s = 2", 1, "growth")
FINITE_GROWTH_IN_VARIANCE = _grows_as("B4", _B4, "finite N in σ², s = 2", 1, "variance")
PRESSURE_GROWTH = {
    (pair, s): _grows_as("B5", _B5, f"N_crit in σ², {pair} bits, s = {s}", value, f"{pair}-s{s}")
    for (pair, s), value in {
        ("dependent", 2): 1.035,
        ("dependent", 16): 1.242,
        ("independent", 2): 1.974,
        ("independent", 16): 1.572,
    }.items()
}
K2_SAVING = {
    pair: Criterion("B6", _B6, "largest ratio of K2's N_crit to BIC's", "below 1", Within(high=1), pair)
    for pair in ("dependent", "independent")
}
CONVERGENCE_GROWTH = _grows_as("B7", _B7, "generations in n", 0.5, "growth")
CONVERGENCE_MATCH = Criterion(
    "B7", _B7, "generations over eq. 68", "about 1", Within(1 / EQ68_MARGIN, EQ68_MARGIN), "eq68"
)
_UNIFORM = {
    "population": _bounded_by("B8", _B8, "population", 1.05),
    "evaluations": _bounded_by("B8", _B8, "evaluations", 1.55),
}
_EXPONENTIAL = {
    "generations": _grows_as("B9", _B9, "generations in n", 1, "generations"),
    "evaluations": _bounded_by("B9", _B9, "evaluations", 2),
}
SCALING = {"dec3": _UNIFORM, "trap5": _UNIFORM, "dec3-exp": _EXPONENTIAL, "trap5-exp": _EXPONENTIAL}
RANGE_WITH_SIZE = Criterion(
    "B10", _B10, "least exponent in σ² of false N_crit over true N_crit", "above 0", Within(low=0), "size"
)
RANGE_WITH_PRESSURE = Criterion(
    "B10", _B10, "least factor by which that ratio grows as s doubles", "above 1", Within(low=1), "pressure"
)
FALSE_EDGES = Criterion(
    "B11", _B11, "false edges under K2 over those under BIC", "many more", Within(low=MANY_MORE)
)
