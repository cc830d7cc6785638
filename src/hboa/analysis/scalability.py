"""The tables of the 2001 paper's chapter."""

from collections import defaultdict
from itertools import chain

import pandas as pd

from hboa.analysis.results import Results
from hboa.analysis.scalability_models import model_rows
from hboa.analysis.scalability_networks import network_rows
from hboa.analysis.scalability_runs import convergence_rows, scaling_rows, tournament_rows


def derive(results: Results) -> dict[str, pd.DataFrame]:
    """An experiment that the study leaves out has no table, and its claims are inconclusive."""
    measured = (tournament_rows, convergence_rows, network_rows, scaling_rows)
    rows = defaultdict(list)
    for table, row in chain(model_rows(), *(source(results) for source in measured)):
        rows[table].append(row)
    rows["claims"].sort(key=lambda row: (int(str(row["claim"])[1:]), row["role"] != "test", row["quantity"]))
    rows["fits"] = [row | {"chapter": "scalability"} for row in rows["fits"]]
    return {table: pd.DataFrame(found) for table, found in rows.items()}
