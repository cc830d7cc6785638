"""Pictures of a result."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from hboa.engine.settings import Edges


def plot_history(history: pd.DataFrame, axes: Axes | None) -> Axes:
    axes = axes or plt.subplots(layout="constrained")[1]
    best = history["best_fitness"].astype(float)
    axes.step(history["evaluations"], best, where="post", marker="o", markevery=[-1])
    axes.set(xscale="log", xlabel="Evaluations", ylabel="Best fitness so far")
    axes.grid(alpha=0.3)
    return axes


def plot_network(edges: Edges, size: int, axes: Axes | None) -> Axes:
    """As an adjacency matrix, which stays legible at any size, and shows blocks as squares."""
    axes = axes or plt.subplots(figsize=(5.5, 5.5), layout="constrained")[1]
    parents, children = np.array(edges, int).reshape(-1, 2).T
    side = 72 * min(axes.bbox.size) / axes.figure.dpi / size  # a cell, in points
    axes.scatter(children, parents, s=max(side, 1.5) ** 2, marker="s", linewidths=0)
    axes.set(
        xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5), aspect="equal", xlabel="Child", ylabel="Parent"
    )
    axes.set_title(f"The learned network: {len(edges):,} edge{'s' * (len(edges) != 1)}")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return axes
