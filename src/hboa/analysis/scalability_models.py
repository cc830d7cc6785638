"""What the 2001 paper derives for infinite populations: the curves of Figures 4 to 10, and their claims."""

import dataclasses
import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd

from hboa import theory
from hboa.analysis import scalability_criteria as criteria
from hboa.analysis.bootstrap import Estimate
from hboa.analysis.fits import power_law

Row = dict[str, object]

CASES = (("onemax", "independent"), ("trap5", "dependent"), ("trap5", "independent"))
TOURNAMENT_SIZES = (2, 4, 8, 16)
RANGES = {"verdict": criteria.VERDICT_VARIANCES, "likely": criteria.LIKELY_VARIANCES}
DRAWN_VARIANCES = np.geomspace(1, criteria.VERDICT_VARIANCES[1], 61)


def model_rows() -> Iterator[tuple[str, Row]]:
    """Each row with the name of its table."""
    law = _population_law()
    yield from (("population_law", row) for row in law.to_dict("records"))
    yield from (("pair_models", row) for row in _curves(DRAWN_VARIANCES).to_dict("records"))
    yield "fits", power_law(law["ratio"], law["n_crit"]).row(variant="eq. 15", quantity="n_crit")
    fitted = {name: _curves(np.geomspace(*ends, criteria.POINTS_PER_FIT)) for name, ends in RANGES.items()}
    for name, curves in fitted.items():
        for (problem, pair, s), curve in curves.groupby(["problem", "pair", "s"]):
            fit = power_law(curve["variance"], curve["n_crit"])
            yield "fits", fit.row(problem=problem, variant=f"{pair} s={s} {name}", quantity="n_crit")
    yield from (("claims", row) for row in _claims(law, fitted))


def _population_law() -> pd.DataFrame:
    ratios = np.geomspace(*criteria.RATIO_RANGE, criteria.POINTS_PER_FIT)
    return pd.DataFrame(
        {
            "ratio": ratios,
            "n_crit": [theory.bic_population_size(0.5 / x) for x in ratios],
            "n_crit_approx": [theory.bic_population_size(0.5 / x, approximate=True) for x in ratios],
        }
    )


def _curves(variances: np.ndarray) -> pd.DataFrame:
    grid = itertools.product(CASES, TOURNAMENT_SIZES, variances)
    return pd.DataFrame(_point(problem, pair, variance, s) for (problem, pair), s, variance in grid)


def _point(problem: str, pair: str, variance: float, s: int) -> Row:
    row: Row = {"problem": problem, "pair": pair, "s": s, "variance": variance}
    case = (problem, pair, variance, s)
    for suffix, approximate in (("", False), ("_approx", True)):
        joint = theory.pair_probabilities(*case, approximate=approximate)
        difference = theory.entropy_difference(*case, approximate=approximate)
        values = {"p00": joint[0, 0], "p01": joint[0, 1], "p11": joint[1, 1], "d": difference}
        values["n_crit"] = theory.bic_population_size(difference, approximate=approximate)
        values["n_crit_k2"] = theory.critical_population_size(*case, "k2", approximate=approximate)
        row |= {name + suffix: value for name, value in values.items()}
    return row


def _basis(ends: tuple[float, float]) -> str:
    return f"Exact model, σ² = {ends[0]:,g} to {ends[1]:,g}"


def _claims(law: pd.DataFrame, fitted: dict[str, pd.DataFrame]) -> Iterator[Row]:
    low, high = np.log10(criteria.RATIO_RANGE)
    exponent = power_law(law["ratio"], law["n_crit"]).exponent
    yield criteria.POWER_LAW.row(exponent, basis=f"Eq. 15, 1/2D = 10^{low:g} to 10^{high:g}")

    curves, basis = fitted["verdict"], _basis(RANGES["verdict"])
    for (problem, pair), curve in curves[curves["s"] == 2].groupby(["problem", "pair"]):
        decay = power_law(np.sqrt(curve["variance"]), curve["d"]).exponent
        growth = power_law(curve["variance"], curve["n_crit"]).exponent
        saving = Estimate.exact((curve["n_crit_k2"] / curve["n_crit"]).max())
        yield criteria.ENTROPY_DECAY[pair].row(decay, problem, basis=basis)
        yield criteria.CRITICAL_GROWTH[pair].row(growth, problem, basis=basis)
        yield criteria.K2_SAVING[pair].row(saving, problem, basis=basis)

    traps = {
        name: table[table["problem"] == "trap5"].pivot(
            index="variance", columns=["pair", "s"], values="n_crit"
        )
        for name, table in fitted.items()
    }
    yield from _pressure_claims(traps["verdict"], traps["likely"])
    widths = traps["verdict"]["independent"] / traps["verdict"]["dependent"]
    with_size = min(power_law(widths.index, widths[s]).exponent for s in widths)
    with_pressure = Estimate.exact((widths / widths.shift(axis=1)).min(axis=None))
    yield criteria.RANGE_WITH_SIZE.row(with_size, "trap5", basis=basis)
    yield criteria.RANGE_WITH_PRESSURE.row(with_pressure, "trap5", basis=basis)


def _pressure_claims(verdict: pd.DataFrame, likely: pd.DataFrame) -> Iterator[Row]:
    for case, criterion in criteria.PRESSURE_GROWTH.items():
        exponent = power_law(verdict.index, verdict[case]).exponent
        yield criterion.row(exponent, "trap5", basis=_basis(RANGES["verdict"]))
    for case, criterion in criteria.PRESSURE_GROWTH.items():
        yield dataclasses.replace(criterion, part=f"{criterion.part}-likely").row(
            power_law(likely.index, likely[case]).exponent,
            "trap5",
            role="context",
            basis=_basis(RANGES["likely"]),
            note="This range was searched for, so it does not count as a test.",
        )
