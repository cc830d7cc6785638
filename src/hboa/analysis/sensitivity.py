"""The claims of the 2005 paper again, under each change to a setting that the paper leaves open."""

import pandas as pd

from hboa.analysis import fits, verdicts
from hboa.analysis.results import Results
from hboa.analysis.sweep_fits import SweepFits
from hboa.analysis.sweeps import sweeps


def derive(results: Results) -> dict[str, pd.DataFrame]:
    optima, fit_rows, claim_rows = [], [], []
    for sweep in sweeps(results.section("sensitivity")):
        fitted = SweepFits(sweep)
        optima.append(sweep.optimum_table())
        fit_rows += fitted.fit_rows("sensitivity")
        claim_rows += [row | {"variant": sweep.labels["variant"]} for row in fitted.claim_rows()]
    claims = pd.DataFrame(claim_rows, columns=["variant", *verdicts.COLUMNS])
    return {
        "sensitivity": claims.sort_values("claim", kind="stable"),
        "sensitivity_optima": pd.concat(optima, ignore_index=True),
        "fits": pd.DataFrame(fit_rows, columns=fits.COLUMNS),
    }
