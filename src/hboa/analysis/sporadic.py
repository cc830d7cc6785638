"""The tables of the 2005 paper's chapter, which also covers BOA's sweep and users' own problems."""

import numpy as np
import pandas as pd

from hboa import theory
from hboa.analysis import verdicts
from hboa.analysis.names import PROBLEMS
from hboa.analysis.results import Results
from hboa.analysis.sporadic_claims import SEPARABLE
from hboa.analysis.sweep_fits import SweepFits, sweep_tables
from hboa.analysis.sweeps import CELL, MEASURES, sweeps

OUTLIER = 2  # times the median of a cell's bisections


def derive(results: Results) -> dict[str, pd.DataFrame]:
    bisections = results.section("sporadic")
    tables = sweep_tables(bisections, "sporadic")
    tables["recounts"] = _recounts(bisections[bisections["problem"].isin(list(PROBLEMS))])
    optima = tables["optima"]
    optima["predicted_t_sb"] = list(map(_predicted_period, optima["problem"], optima["n"]))
    return tables


def _recounts(bisections: pd.DataFrame) -> pd.DataFrame:
    """The claims, judged again under other ways of counting."""
    population, generations = bisections["population"], bisections["generations"]
    limits = OUTLIER * bisections.groupby(CELL)[MEASURES].transform("median")
    countings = {
        "no first population": bisections.assign(evaluations=bisections["evaluations"] - population),
        "fractional builds": bisections.assign(build_cost=population * generations / bisections["t_sb"]),
        "outliers capped": bisections.assign(**bisections[MEASURES].clip(upper=limits)),
    }
    rows = [
        {"counting": name} | row
        for name, recounted in countings.items()
        for sweep in sweeps(recounted)
        for row in SweepFits(sweep).claim_rows()
    ]
    return pd.DataFrame(rows, columns=["counting", *verdicts.COLUMNS])


def _predicted_period(problem: str, size: int) -> float:
    """The gambler's-ruin bound of eq. 12."""
    return theory.structure_building_period(problem, size) if problem in SEPARABLE else np.nan
