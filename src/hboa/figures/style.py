"""The look that all figures share, and how they are saved."""

import io
from dataclasses import dataclass

import matplotlib as mpl
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from hboa.analysis.names import unmarked

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # safe for colour blindness
MARKERS = ("o", "s", "^", "D", "v", "P")
GREY = "#555555"
PANEL = (4.2, 3.2)  # inches
T_SB = r"$t_\mathrm{sb}$"


@dataclass(frozen=True)
class Plate:
    """A numbered figure. Its panels are separate drawings, so that a narrow screen can stack them."""

    name: str  # the file name without its suffix
    title: str  # such as "Figure 4"
    caption: str  # plain text, in which t_sb, N_crit and n^1.05 are typeset
    panels: list[Figure]


def use_style() -> None:
    mpl.rcdefaults()  # a matplotlibrc that sets text with TeX would read names as commands
    sns.set_theme("paper", "ticks", list(COLOURS), font="DejaVu Sans", font_scale=1.1)
    mpl.rcParams.update(
        {
            "axes.grid": True,
            "axes.spines.right": False,
            "axes.spines.top": False,
            "grid.color": "#ebebeb",
            "legend.fontsize": 8.5,
            "legend.frameon": False,
            "lines.markersize": 4.5,
            "svg.hashsalt": "hboa",  # the same ids, and so the same bytes, on every run
        }
    )


def panel(
    x_label: str, y_label: str, title: str = "", size: tuple[float, float] = PANEL
) -> tuple[Figure, Axes]:
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.set_title(title, loc="left")
    return figure, axes


def literal(text: str) -> str:
    """A user's text, kept from being read as mathtext."""
    return unmarked(text).replace("$", r"\$")


def _power_of_ten(value: float, _: object) -> str:
    """As plain text, since parsing mathtext for every tick takes a sixth of the drawing time."""
    return "10" + str(round(np.log10(value))).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def log_axes(axes: Axes, which: str = "xy") -> None:
    """Logarithmic axes with readable ticks, however few decades the data span. Call it after drawing."""
    for name in which:
        axes.set(**{f"{name}scale": "log"})
        axis = getattr(axes, f"{name}axis")
        low, high = axis.get_view_interval()
        axis.set_minor_formatter(NullFormatter())
        if high / low > 300:
            axis.set_major_formatter(FuncFormatter(_power_of_ten))
            continue
        steps = (1, 2, 5) if high / low > 8 else (1, 1.5, 2, 3, 4, 6, 8)
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))


def band(
    axes: Axes, rows: pd.DataFrame, x: str, y: str, label: str, colour: object, marker: str = "o"
) -> None:
    """A line through column `y`, shaded from `y`_low to `y`_high."""
    sns.lineplot(x=rows[x], y=rows[y], ax=axes, label=label, color=colour, marker=marker, estimator=None)
    axes.fill_between(rows[x], rows[f"{y}_low"], rows[f"{y}_high"], color=colour, alpha=0.18, linewidth=0)


def points(
    axes: Axes, rows: pd.DataFrame, x: str, y: str, label: str, colour: str, marker: str = "o"
) -> None:
    """Markers at column `y`, with bars from `y`_low to `y`_high."""
    axes.vlines(rows[x], rows[f"{y}_low"], rows[f"{y}_high"], color=colour, linewidth=1)
    sns.scatterplot(x=rows[x], y=rows[y], ax=axes, label=label, color=colour, marker=marker, s=30, zorder=3)


def fitted_line(axes: Axes, fit: pd.Series, colour: str, variable: str = "n") -> None:
    """The power law of a row of fits.csv, labelled with its exponent and interval."""
    if np.isnan(fit["exponent"]):
        return
    label = f"${variable}^{{{fit['exponent']:z.2f}}}$"
    if fit["ci_low"] < fit["ci_high"]:
        label += f" [{fit['ci_low']:z.2f}, {fit['ci_high']:z.2f}]".replace("-", "\N{MINUS SIGN}")
    x = np.geomspace(fit["x_min"], fit["x_max"], 20)
    axes.plot(x, fit["coefficient"] * x ** fit["exponent"], "--", color=colour, linewidth=1, label=label)


def legend_below(axes: Axes, columns: int = 2) -> None:
    """A legend that cannot hide any data. The figure grows to hold it."""
    handles, labels = axes.get_legend_handles_labels()
    if legend := axes.get_legend():
        legend.remove()
    figure = axes.figure
    assert isinstance(figure, Figure)
    # A legend fills its columns first. Filling rows keeps each series beside its fit.
    order = sorted(range(len(labels)), key=lambda index: index % columns)
    figure.legend(
        [handles[i] for i in order], [labels[i] for i in order], loc="outside lower center", ncols=columns
    )
    figure.set_figheight(figure.get_figheight() + 0.17 * -(-len(labels) // columns))


def rendered(plate: Plate) -> dict[str, dict[str, bytes]]:
    """Each panel's SVG and PDF, without dates, by its file name."""
    panels = {}
    for number, figure in enumerate(plate.panels, 1):
        svg, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None})
        figure.set_layout_engine(None)  # the layout is the costly step, and the PDF can share it
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        name = f"{plate.name}-{number}" if len(plate.panels) > 1 else plate.name
        panels[name] = {"svg": svg.getvalue(), "pdf": pdf.getvalue()}
    return panels
