"""Figures 4 to 10 of the 2001 paper: exact models solid, approximations dashed, simulations as points."""

from collections.abc import Iterator, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hboa.figures.style import COLOURS, GREY, MARKERS, Plate, legend_below, log_axes, panel, points

VARIANCE = r"Noise variance $\sigma^2$"
N_CRIT = r"$N_\mathrm{crit}$"
TITLES = {"onemax": "Onemax", "dec3": "Dec-3", "trap5": "Trap-5"}
PAIR_COLOURS = {"dependent": COLOURS[0], "independent": COLOURS[1]}


def model_plates(tables: Mapping[str, pd.DataFrame]) -> Iterator[Plate]:
    models, finite = tables["pair_models"], tables.get("finite_populations")
    binary = models[models["s"] == 2]
    onemax, trap = (binary[binary["problem"] == name] for name in ("onemax", "trap5"))
    within_block = trap[trap["pair"] == "dependent"]
    finite_binary = None if finite is None or 2 not in finite["s"].array else finite[finite["s"] == 2]
    simulated = " Points are real tournaments on finite populations, with 95% intervals."

    yield plate(
        4,
        "The population at which BIC first accepts an edge, against 1/2D. Eq. 16 has the right slope and "
        "lies a little low.",
        _population_law(tables["population_law"]),
    )
    yield plate(
        5,
        "The frequencies of two bits after one round of binary tournaments, exactly (solid) and by eq. 31 "
        "(dashed). The values 01 and 10 are equally frequent.",
        _frequencies(onemax, "Onemax"),
        _frequencies(within_block, "Trap-5, two bits of one block"),
    )
    yield plate(6, "D for two bits of one trap block, after binary tournaments.", _entropy(within_block, 42))
    yield plate(7, "D for two bits of onemax, after binary tournaments.", _entropy(onemax, 61))
    yield plate(
        8,
        "N_crit under BIC after binary tournaments. The approximation puts eq. 42 or eq. 61 into eq. 16. In "
        "the shaded range, the expected counts link dependent bits and no others."
        + simulated
        * (finite_binary is not None),
        _critical(onemax, "n_crit"),
        _critical(trap, "n_crit", finite_binary),
    )
    yield plate(
        9,
        "N_crit under BIC on trap-5 for tournaments of size s, exactly (solid) and approximated (dashed). "
        "The spikes are poles, where the correlation of independent bits changes sign."
        + simulated
        * (finite is not None),
        *_pressures(models[models["problem"] == "trap5"], finite),
    )
    yield plate(
        10,
        "N_crit under K2 after binary tournaments. It is too close to BIC's to tell apart on these axes, so "
        "the last panel gives their ratio.",
        _critical(onemax, "n_crit_k2"),
        _critical(trap, "n_crit_k2"),
        _metric_ratio(binary),
    )


def plate(number: int, caption: str, *panels: Figure) -> Plate:
    return Plate(f"2001-figure-{number:02}", f"Figure {number}", caption, list(panels))


def _compare(axes: Axes, rows: pd.DataFrame, x: str, y: str, colour: str, labels: tuple[str, str]) -> None:
    axes.plot(rows[x], rows[y], color=colour, label=labels[0])
    axes.plot(rows[x], rows[f"{y}_approx"], "--", color=colour, linewidth=1, label=labels[1])


def _population_law(law: pd.DataFrame) -> Figure:
    figure, axes = panel("1/2D", N_CRIT)
    _compare(axes, law, "ratio", "n_crit", COLOURS[0], ("root of eq. 15", "eq. 16"))
    log_axes(axes)
    axes.legend()
    return figure


def _frequencies(rows: pd.DataFrame, title: str) -> Figure:
    figure, axes = panel(VARIANCE, "Frequency after selection", title)
    for column, label, colour in zip(("p00", "p01", "p11"), ("00", "01, 10", "11"), COLOURS, strict=False):
        _compare(axes, rows[rows["variance"] <= 1e4], "variance", column, colour, (label, ""))
    log_axes(axes, "x")
    axes.legend()
    return figure


def _entropy(rows: pd.DataFrame, equation: int) -> Figure:
    figure, axes = panel(VARIANCE, "D (bits)", TITLES[rows["problem"].iloc[0]])
    _compare(axes, rows, "variance", "d", PAIR_COLOURS[rows["pair"].iloc[0]], ("exact", f"eq. {equation}"))
    log_axes(axes)
    axes.legend()
    return figure


def _critical(rows: pd.DataFrame, column: str, finite: pd.DataFrame | None = None) -> Figure:
    figure, axes = panel(VARIANCE, N_CRIT, TITLES[rows["problem"].iloc[0]])
    curves = dict(list(rows.groupby("pair")))
    for pair, curve in curves.items():
        _compare(axes, curve, "variance", column, PAIR_COLOURS[pair], (f"{pair} bits, exact", ""))
    axes.plot([], [], "--", color=GREY, linewidth=1, label="approximation")
    if len(curves) == 2:
        low, high = (curves[pair] for pair in PAIR_COLOURS)
        axes.fill_between(
            low["variance"], low[column], high[column], color=COLOURS[2], alpha=0.1, linewidth=0
        )
    if finite is not None:
        points(axes, finite, "variance", "population", "finite population", COLOURS[0])
    log_axes(axes)
    axes.legend(loc="upper left")
    return figure


def _pressures(rows: pd.DataFrame, finite: pd.DataFrame | None) -> Iterator[Figure]:
    sizes = sorted(
        {*rows["s"], *([] if finite is None else finite["s"])}, key=lambda s: (s not in rows["s"].array, s)
    )
    looks = {s: (COLOURS[i % len(COLOURS)], MARKERS[i % len(MARKERS)]) for i, s in enumerate(sizes)}
    for pair, curves in rows.groupby("pair"):
        figure, axes = panel(VARIANCE, N_CRIT, f"Infinite population, {pair} bits")
        for s, curve in curves.groupby("s"):
            _compare(axes, curve, "variance", "n_crit", looks[s][0], (f"s = {s}", ""))
        log_axes(axes)
        legend_below(axes, 4)
        yield figure

    if finite is not None:
        figure, axes = panel(VARIANCE, "Population", "Finite population, dependent bits")
        for s, measured in finite.sort_values("variance").groupby("s"):
            axes.plot(measured["variance"], measured["n_crit"], color=looks[s][0], linewidth=1.2)
            axes.plot(measured["variance"], measured["population"], ":", color=looks[s][0], linewidth=1)
            points(axes, measured, "variance", "population", f"s = {s}", *looks[s])
        log_axes(axes)
        legend_below(axes, 4)
        yield figure


def _metric_ratio(rows: pd.DataFrame) -> Figure:
    figure, axes = panel(VARIANCE, f"{N_CRIT} of K2 / {N_CRIT} of BIC", "K2 against BIC")
    for ((problem, pair), curve), colour in zip(rows.groupby(["problem", "pair"]), (2, 0, 1), strict=True):
        label = f"{TITLES[problem]}, {pair} bits"
        axes.plot(curve["variance"], curve["n_crit_k2"] / curve["n_crit"], color=COLOURS[colour], label=label)
    axes.axhline(1, color=GREY, linewidth=0.8)
    log_axes(axes, "x")
    axes.legend(loc="lower right")
    return figure
