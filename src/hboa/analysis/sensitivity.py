"""The claims of the 2005 paper again, under each change to a setting that the paper leaves open."""

import pandas as pd

from hboa.analysis.results import Results
from hboa.analysis.sweep_fits import sweep_tables


def derive(results: Results) -> dict[str, pd.DataFrame]:
    tables = sweep_tables(results.section("sensitivity"), "sensitivity")
    return {"sensitivity": tables["claims"], "sensitivity_optima": tables["optima"], "fits": tables["fits"]}
