"""Every claim's verdict under every variant, in one picture."""

import textwrap
from collections.abc import Iterator, Mapping

import pandas as pd
import seaborn as sns
from matplotlib.patches import Patch

from hboa.analysis.verdicts import VERDICTS
from hboa.analysis.words import number
from hboa.figures import style

# A sign repeats each colour, for readers who cannot tell the colours apart.
SIGNS = dict(zip(VERDICTS, "✓✗?", strict=True))
FILLS = ("#b5dfd0", "#f5c4a3", "#e8e8e8")


def draw(tables: Mapping[str, pd.DataFrame]) -> Iterator[style.Plate]:
    claims = tables["sensitivity"]
    if claims.empty:
        return
    claims = claims.assign(
        code=claims["verdict"].map(VERDICTS.index),
        text=claims["verdict"].map(SIGNS)
        + " "
        + claims["estimate"].map(lambda value: number(round(value, 3), 2)),
    )
    ids, variants = claims["id"].unique(), claims["variant"].unique()
    codes, texts = (
        claims.pivot(index="id", columns="variant", values=name).loc[ids, variants]
        for name in ("code", "text")
    )
    figure, axes = style.panel("", "", size=(1.4 + 0.75 * max(4, len(variants)), 1.1 + 0.24 * len(ids)))
    labels = [style.literal(textwrap.fill(name, 11, max_lines=4, placeholder="…")) for name in variants]
    sns.heatmap(
        codes,
        annot=texts,
        fmt="",
        annot_kws={"color": "black", "size": 9},
        cmap=list(FILLS),
        vmin=0,
        vmax=len(FILLS) - 1,
        cbar=False,
        linewidths=1.5,
        xticklabels=labels,
        yticklabels=True,
        ax=axes,
    )
    axes.set(xlabel="", ylabel="")
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelrotation=0, labelsize=8.5)
    axes.grid(False)
    key = [
        Patch(color=fill, label=f"{SIGNS[verdict]} {verdict}")
        for verdict, fill in zip(VERDICTS, FILLS, strict=True)
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=len(key))
    caption = (
        "The verdict and the estimate for each part of each claim (rows) under each variant (columns). A "
        "verdict follows from the estimate's interval, which sensitivity.csv gives."
    )
    yield style.Plate("sensitivity", "Figure V1", caption, [figure])
