"""Figure 3 of the 2001 paper, from networks that BOA learned."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from hboa.figures.scalability_models import TITLES, plate
from hboa.figures.style import COLOURS, GREY, Plate, legend_below, panel

TRUE, FALSE = COLOURS[:2]


def network_plates(tables: Mapping[str, pd.DataFrame]) -> Iterator[Plate]:
    if "networks" not in tables:
        return
    examples, counts = tables["network_examples"], tables["networks"]
    smallest = examples["n"] == examples.groupby("problem")["n"].transform("min")
    shown = examples[smallest & (examples["selection"] == "tournament")]
    yield plate(
        3,
        "The network that BOA held halfway through its first run, with binary tournaments. Each dot is a "
        "bit, and a block's bits stand together. A true edge (blue) joins two bits of one block, and any "
        "other edge (orange) is false. Directions are not drawn.",
        *(_network(edges) for _, edges in shown.groupby(["problem", "metric"], sort=False)),
    )
    yield Plate(
        "2001-figure-03-edges",
        "Figure 3, continued",
        "Edges in the mean network of a run, with 95% intervals over the runs. Beside each bar stands the "
        "share of its edges that are true.",
        [_edge_counts(rows) for _, rows in counts.groupby(["problem", "n"], sort=False)],
    )


def _network(edges: pd.DataFrame) -> Figure:
    first = edges.iloc[0]
    title = f"{TITLES[first['problem']]}, {first['metric'].upper()}, generation {first['generation']}"
    figure, axes = panel("", "", title)
    places = _places(first["n"], first["block_size"])
    ends = edges[["parent", "child"]].dropna().to_numpy(int)
    is_true = ends[:, 0] // first["block_size"] == ends[:, 1] // first["block_size"]
    for chosen, name, colour, width in ((~is_true, "false", FALSE, 0.6), (is_true, "true", TRUE, 1.2)):
        label = f"{chosen.sum()} {name}"
        axes.add_collection(
            LineCollection(places[ends[chosen]], colors=colour, linewidths=width, label=label)
        )
    axes.scatter(places[:, 0], places[:, 1], s=min(14, 500 / first["n"]), color=GREY, zorder=3)
    axes.set(aspect="equal")
    axes.set_axis_off()
    figure.legend(loc="outside right center")
    return figure


def _places(size: int, block_size: int) -> np.ndarray:
    """Blocks on a large circle, and the bits of each on a small one."""
    blocks = size // block_size
    block, bit = np.divmod(np.arange(size), block_size)
    radius = min(0.4, 0.6 * np.sin(np.pi / max(2, blocks))) * (block_size > 1)
    places = np.exp(2j * np.pi * block / blocks) * (1 - radius * np.exp(2j * np.pi * bit / block_size))
    return np.column_stack([places.imag, places.real])


def _edge_counts(rows: pd.DataFrame) -> Figure:
    first = rows.iloc[0]
    figure, axes = panel("Edges", "", f"{TITLES[first['problem']]}, n = {first['n']}", (4.2, 2.4))
    labels = rows["metric"].str.upper() + ", " + rows["selection"]
    for name, colour, left in (("true", TRUE, 0), ("false", FALSE, rows["true"])):
        axes.barh(labels, rows[name], 0.6, left, color=colour, label=name)
        axes.hlines(
            labels, left + rows[f"{name}_low"], left + rows[f"{name}_high"], color="black", linewidth=1
        )
    ends = rows["true"] + rows[["false", "false_high"]].max(axis=1)
    for label, end, share in zip(labels, ends, rows["true_share"].fillna(0), strict=True):
        axes.annotate(f"{share:.0%}", (end, label), (4, 0), textcoords="offset points", va="center")
    axes.set_xlim(0, max(1, 1.2 * ends.max()))
    axes.grid(visible=False, axis="y")
    axes.invert_yaxis()
    legend_below(axes)
    return figure
