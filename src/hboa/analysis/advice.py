"""Which period makes a whole run fastest, given what one evaluation costs."""

from typing import NamedTuple

import pandas as pd

TOLERANCE = 0.05  # timings are noisy, so a longer period must win by more than this


class Choice(NamedTuple):
    t_sb: int
    speedup: float  # of the whole run, against t_sb = 1
    population: float  # the mean minimal population at this period


def best_period(cells: pd.DataFrame, evaluation_seconds: float) -> Choice:
    """`cells` are the solved cells of one problem and size, with their timings, from t_sb = 1 upward."""
    own = cells["run_seconds"] - cells["evaluation_seconds"]
    seconds = (own + evaluation_seconds * cells["evaluations"]).to_numpy()
    index = int((seconds <= seconds.min() * (1 + TOLERANCE)).argmax())
    chosen = cells.iloc[index]
    return Choice(int(chosen["t_sb"]), seconds[0] / seconds[index] if index else 1.0, chosen["population"])
