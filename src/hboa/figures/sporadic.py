"""Figures 4 to 12 of the 2005 paper, the same three for any other sweep, and two that the paper lacks."""

import itertools
import textwrap
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hboa.analysis.names import ALGORITHMS, problem_title, sweep_title
from hboa.analysis.words import listed, spread
from hboa.figures import style
from hboa.figures.names import paper_numbers, plate_names
from hboa.figures.style import COLOURS, GREY, MARKERS, T_SB, Plate

SIZES_IN_PAPER = {"dec3": [30, 90, 150, 210], "trap5": [60, 120, 180], "htrap": [27, 81, 243]}
SIZE, PERIOD = "Problem size, $n$", f"Structure-building period, {T_SB}"

Drawing = tuple[str, list[Figure]]  # a caption and its panels


def draw(tables: Mapping[str, pd.DataFrame]) -> Iterator[Plate]:
    cells, timings = (tables[name].query("section == 'sporadic'") for name in ("cells", "timings"))
    optima, fits = tables["optima"], tables["fits"]
    extra_titles = (f"Figure E{number}" for number in itertools.count(1))
    for algorithm, problem in optima[["algorithm", "problem"]].drop_duplicates().itertuples(index=False):
        own_cells, own_optima, own_fits = (_of(table, algorithm, problem) for table in (cells, optima, fits))
        subject, laws = sweep_title(algorithm, problem), own_fits.set_index("quantity")
        drawings = (
            _periods(subject, own_cells, SIZES_IN_PAPER.get(problem, [])),
            _optimum(subject, own_optima, laws),
            _scalability(subject, own_cells, laws),
        )
        titles = [f"Figure {number}" for number in paper_numbers(algorithm, problem)]
        for index, (name, drawing) in enumerate(zip(plate_names(algorithm, problem), drawings, strict=True)):
            if drawing:
                yield Plate(name, titles[index] if titles else next(extra_titles), *drawing)
    comparisons = {"timed-speedup": _timed(cells, timings), "gamblers-ruin": _gamblers_ruin(optima, fits)}
    yield from (Plate(name, next(extra_titles), *drawing) for name, drawing in comparisons.items() if drawing)


def _with_curves(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells of the sizes that have a speedup at more than one period."""
    return cells[cells.groupby(["algorithm", "problem", "n"])["speedup"].transform("count") > 1]


def _of(table: pd.DataFrame, algorithm: str, problem: str) -> pd.DataFrame:
    return table[(table["algorithm"] == algorithm) & (table["problem"] == problem)]


def _panel(x_label: str, y_label: str, title: str) -> tuple[Figure, Axes]:
    lines = textwrap.wrap(title, 40, max_lines=2, placeholder="…")
    return style.panel(x_label, y_label, style.literal("\n".join(lines)))


def _finish_over_periods(axes: Axes) -> None:
    axes.axhline(1, color=GREY, linewidth=0.6, zorder=1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.set_ylim(bottom=0)
    axes.legend(frameon=True, edgecolor="none", framealpha=0.9)  # it may lie on the line at 1


def _finish_over_sizes(axes: Axes, sizes: pd.Series) -> None:
    style.log_axes(axes)
    if sizes.nunique() == 1:
        axes.set_xlim(sizes.min() / 2, sizes.min() * 2)
    ticks: list[int] = []
    for size in sorted(set(sizes), reverse=True):  # label as many sizes as have room
        if not ticks or np.log(ticks[-1] / size) > np.log(sizes.max() / sizes.min()) / 8:
            ticks.append(size)
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.set_xticks([], minor=True)
    style.legend_below(axes)


def _periods(subject: str, cells: pd.DataFrame, preferred: list[int]) -> Drawing | None:
    sizes = sorted(set(_with_curves(cells)["n"]))
    if not sizes:
        return None
    sizes = preferred if preferred and set(preferred) <= set(sizes) else spread(sizes)
    panels = []
    for letter, column, label in (
        ("a", "speedup", "Speedup of structure building"),
        ("b", "slowdown", "Slowdown of evaluation"),
    ):
        figure, axes = _panel(PERIOD, label, f"({letter}) {subject}")
        for size, colour, marker in zip(sizes, COLOURS, MARKERS, strict=False):
            style.band(axes, cells[cells["n"] == size], "t_sb", column, f"$n$ = {size}", colour, marker)
        _finish_over_periods(axes)
        panels.append(figure)
    caption = (
        f"{subject} at n = {listed(sizes)}: (a) the speedup of structure building and (b) the slowdown of"
    )
    return f"{caption} evaluation, both against t_sb = 1.{_uncertainty(cells, 'slowdown', 'Bands')}", panels


def _optimum(subject: str, optima: pd.DataFrame, laws: pd.DataFrame) -> Drawing | None:
    optima = optima.dropna(subset="speedup")
    if optima.empty:
        return None
    figure, axes = _panel(SIZE, f"Factor at the optimal {T_SB}", subject)
    for index, (name, rows) in enumerate({"speedup": optima, "slowdown": _dodged(optima)}.items()):
        style.points(axes, rows, "n", name, name.capitalize(), COLOURS[index], MARKERS[index])
        style.fitted_line(axes, laws.loc[f"optimal_{name}"], COLOURS[index])
    caption = (
        f"{subject}: the largest speedup of structure building at each size, and the slowdown at that t_sb."
    )
    if optima["cross_validated_speedup"].notna().any():
        axes.plot(
            optima["n"],
            optima["cross_validated_speedup"],
            "x",
            color="black",
            label="Cross-validated",
            zorder=4,
        )
        caption += (
            " Crosses are the cross-validated speedup, which does not gain from picking the luckiest t_sb."
        )
    caption += _mark_edges(axes, optima, "speedup")
    _finish_over_sizes(axes, optima["n"])
    return caption + _uncertainty(optima, "speedup", "Bars") + _fitted(laws.loc["optimal_speedup"]), [figure]


def _scalability(subject: str, cells: pd.DataFrame, laws: pd.DataFrame) -> Drawing | None:
    prefix = "evaluations_at_t_sb_"
    periods = [int(name.removeprefix(prefix)) for name in laws.index if name.startswith(prefix)]
    cells = cells[cells["t_sb"].isin(periods)].dropna(subset="evaluations")
    if cells.empty:
        return None
    figure, axes = _panel(SIZE, "Evaluations", subject)
    for (period, rows), colour, marker in zip(cells.groupby("t_sb"), COLOURS, MARKERS, strict=False):
        style.points(axes, rows, "n", "evaluations", f"{T_SB} = {period}", colour, marker)
        style.fitted_line(axes, laws.loc[f"{prefix}{period}"], colour)
    _finish_over_sizes(axes, cells["n"])
    caption = (
        f"{subject}: evaluations until the optimum at t_sb = {listed(sorted(set(cells['t_sb'])))}, each at"
    )
    caption += f" its minimal population size.{_uncertainty(cells, 'evaluations', 'Bars')}"
    return caption + _fitted(laws.loc[f"{prefix}{periods[0]}"]), [figure]


def _gamblers_ruin(optima: pd.DataFrame, fits: pd.DataFrame) -> Drawing | None:
    optima = optima.dropna(subset=["t_sb", "predicted_t_sb"])
    panels, edge_note = [], ""
    for problem, both in optima.groupby("problem", sort=False):
        figure, axes = _panel(SIZE, f"Optimal {T_SB}", problem_title(problem))
        for algorithm, rows in both.groupby("algorithm", sort=False):
            index = list(ALGORITHMS).index(algorithm)
            shown = _dodged(rows) if index else rows
            style.points(axes, shown, "n", "t_sb", ALGORITHMS[algorithm], COLOURS[index], MARKERS[index])
            law = _of(fits, algorithm, problem).set_index("quantity").loc["optimal_t_sb"]
            style.fitted_line(axes, law, COLOURS[index])
        bound = both.drop_duplicates("n").sort_values("n")
        axes.plot(bound["n"], bound["predicted_t_sb"], "_-", color="black", label="Gambler's ruin, eq. 12")
        edge_note = _mark_edges(axes, both, "t_sb") or edge_note
        _finish_over_sizes(axes, both["n"])
        panels.append(figure)
    caption = (
        "The period with the largest measured speedup, and the upper bound that the gambler's-ruin model"
    )
    caption += f" derives for an algorithm without niching.{edge_note}{_uncertainty(optima, 't_sb', 'Bars')}"
    return (caption, panels) if panels else None


def _timed(cells: pd.DataFrame, timings: pd.DataFrame) -> Drawing | None:
    keys = ["algorithm", "problem", "n", "t_sb"]
    both = _with_curves(cells).merge(timings, on=keys)
    curves = {
        "speedup": "Cost model",
        "structure_speedup": "Timed: structure",
        "run_speedup": "Timed: whole run",
    }
    panels = []
    for _, rows in both.groupby("problem", sort=False):
        first = rows.iloc[0]
        rows = _of(rows, first["algorithm"], first["problem"])
        rows = rows[rows["n"] == rows["n"].max()]
        title = f"{sweep_title(first['algorithm'], first['problem'])}, n = {rows['n'].max()}"
        figure, axes = _panel(PERIOD, "Speedup", title)
        for (column, label), colour, marker in zip(curves.items(), COLOURS, MARKERS, strict=False):
            style.band(axes, rows, "t_sb", column, label, colour, marker)
        _finish_over_periods(axes)
        panels.append(figure)
    caption = (
        "The speedup under the paper's cost model, beside the speedups in CPU time of structure building"
    )
    caption += (
        f" and of the whole run, at each problem's largest size.{_uncertainty(both, 'speedup', 'Bands')}"
    )
    return (caption, panels) if panels else None


def _dodged(rows: pd.DataFrame) -> pd.DataFrame:
    """Moved a hair to the right, so that their bars do not hide those of another series."""
    return rows.assign(n=rows["n"] * (rows["n"].max() / rows["n"].min()) ** 0.008)


def _mark_edges(axes: Axes, optima: pd.DataFrame, column: str) -> str:
    rows = optima[optima["at_edge"]]
    if rows.empty:
        return ""
    label = "At the grid's edge"
    axes.plot(rows["n"], rows[column], "o", color=GREY, markersize=10, fillstyle="none", label=label)
    return (
        " A ring marks a best t_sb that is the longest one measured, so the true optimum may lie beyond it."
    )


def _uncertainty(rows: pd.DataFrame, column: str, marks: str) -> str:
    if rows[f"{column}_low"].notna().any():
        return f" {marks} are 95% bootstrap intervals."
    return " There are too few bisections for intervals."


def _fitted(law: pd.Series) -> str:
    if np.isnan(law["exponent"]):
        return " There is no fit, for want of sizes in the fitted range."
    return f" Dashed lines are power laws fitted from n = {law['x_min']:.0f} to {law['x_max']:.0f}."
