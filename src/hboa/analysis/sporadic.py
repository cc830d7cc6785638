"""The tables of the 2005 paper's chapter, which also covers BOA's sweep and users' own problems."""

import numpy as np
import pandas as pd

from hboa import theory
from hboa.analysis import fits, verdicts
from hboa.analysis.results import Results
from hboa.analysis.sporadic_claims import SEPARABLE
from hboa.analysis.sweep_fits import SweepFits
from hboa.analysis.sweeps import Sweep, sweeps


def derive(results: Results) -> dict[str, pd.DataFrame]:
    optima, fit_rows, claim_rows = [], [], []
    for sweep in sweeps(results.section("sporadic")):
        fitted = SweepFits(sweep)
        optima.append(sweep.optimum_table().assign(predicted_t_sb=_predicted_periods(sweep)))
        fit_rows += fitted.fit_rows("sporadic")
        claim_rows += fitted.claim_rows()
    claims = pd.DataFrame(claim_rows, columns=verdicts.COLUMNS)
    return {
        "optima": pd.concat(optima, ignore_index=True),
        "fits": pd.DataFrame(fit_rows, columns=fits.COLUMNS),
        "claims": claims.sort_values("claim", kind="stable"),
    }


def _predicted_periods(sweep: Sweep) -> list[float]:
    """The gambler's-ruin bound of eq. 12."""
    problem = sweep.labels["problem"]
    return [
        theory.structure_building_period(problem, int(n)) if problem in SEPARABLE else np.nan
        for n in sweep.sizes
    ]
