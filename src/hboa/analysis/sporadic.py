"""The tables of the 2005 paper's chapter, which also covers BOA's sweep and users' own problems."""

import numpy as np
import pandas as pd

from hboa import theory
from hboa.analysis.results import Results
from hboa.analysis.sporadic_claims import SEPARABLE
from hboa.analysis.sweep_fits import sweep_tables


def derive(results: Results) -> dict[str, pd.DataFrame]:
    tables = sweep_tables(results.section("sporadic"), "sporadic")
    optima = tables["optima"]
    optima["predicted_t_sb"] = list(map(_predicted_period, optima["problem"], optima["n"]))
    return tables


def _predicted_period(problem: str, size: int) -> float:
    """The gambler's-ruin bound of eq. 12."""
    return theory.structure_building_period(problem, size) if problem in SEPARABLE else np.nan
