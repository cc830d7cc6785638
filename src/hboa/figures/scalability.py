"""The figures of the 2001 paper's chapter."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from hboa.analysis.names import ALGORITHMS, problem_title
from hboa.analysis.scalability_criteria import SCALING_MEASURES
from hboa.figures.scalability_models import TITLES, model_plates, plate
from hboa.figures.scalability_networks import network_plates
from hboa.figures.style import (
    COLOURS,
    GREY,
    MARKERS,
    Plate,
    fitted_line,
    legend_below,
    literal,
    log_axes,
    panel,
    points,
)

SIZE = "Problem size n"
SCALINGS = {
    "uniform": ("Eqs 66 and 71", "uniformly scaled blocks", (1.05, 0.5, 1.55)),
    "exponential": ("Eq. 72", "exponentially scaled blocks", (1, 1, 2)),
    "other": ("Other problems", "problems that the paper does not cover", None),
}


def draw(tables: Mapping[str, pd.DataFrame]) -> Iterator[Plate]:
    yield from network_plates(tables)
    yield from model_plates(tables)
    if "convergence" in tables:
        caption = (
            "Generations until BOA converges to the optimum under 50% truncation, with 95% intervals, "
            "against eq. 68."
        )
        yield plate(11, caption, _convergence(tables["convergence"]))
    if "scaling" in tables:
        solved = tables["scaling"].query("stop == 'optimum'").dropna(subset="population")
        yield from _scaling_plates(solved, tables["fits"].query("variant == 'optimum'"))


def _convergence(rows: pd.DataFrame) -> Figure:
    figure, axes = panel(SIZE, "Generations to convergence")
    largest = rows.loc[rows["n"].idxmax()]
    shares = np.linspace(0, 1, 60)
    axes.plot(largest["n"] * shares**2, largest["predicted"] * shares, "--", color=GREY, label="eq. 68")
    for problem, colour, marker in zip(TITLES, (2, 0, 1), "^os", strict=True):
        if len(measured := rows[rows["problem"] == problem].dropna(subset="generations")):
            points(axes, measured, "n", "generations", TITLES[problem], COLOURS[colour], marker)
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.legend(loc="lower right")
    return figure


def _scaling_plates(cells: pd.DataFrame, fits: pd.DataFrame) -> Iterator[Plate]:
    kinds = dict.fromkeys(TITLES, "uniform") | dict.fromkeys(("dec3-exp", "trap5-exp"), "exponential")
    for kind, rows in cells.groupby(cells["problem"].map(kinds).fillna("other")):
        title, subject, exponents = SCALINGS[kind]
        caption = (
            f"The smallest population that solves every run, with its generations and evaluations, on "
            f"{subject}. Bars are 95% intervals over bisections, and dashed lines are fitted power laws."
        )
        caption += " The dotted line has the slope that the paper predicts." * bool(exponents)
        slopes = zip(SCALING_MEASURES, exponents or (None,) * 3, strict=True)
        yield Plate(f"2001-scaling-{kind}", title, caption, [_scaling(rows, fits, *each) for each in slopes])


def _scaling(rows: pd.DataFrame, fits: pd.DataFrame, measure: str, predicted: float | None) -> Figure:
    figure, axes = panel(SIZE, measure.capitalize())
    laws = fits[fits["quantity"] == measure].set_index(["algorithm", "problem"])
    for index, ((algorithm, problem), cells) in enumerate(rows.groupby(["algorithm", "problem"], sort=False)):
        colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
        label = f"{ALGORITHMS[algorithm]}, {literal(problem_title(problem))}"
        points(axes, cells, "n", measure, label, colour, marker)
        fitted_line(axes, laws.loc[algorithm, problem], colour)
    if predicted and rows["n"].nunique() > 1 and rows[measure].min() > 0:
        sizes = rows["n"].agg(["min", "max"]).to_numpy()
        lowest = (rows[measure] / rows["n"] ** predicted).min()
        axes.plot(
            sizes, 0.75 * lowest * sizes**predicted, ":", color=GREY, label=f"paper: $n^{{{predicted}}}$"
        )
    log_axes(axes, "xy" if rows[measure].min() > 0 else "x")
    legend_below(axes)
    return figure
