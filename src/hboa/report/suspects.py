"""For the 2005 claims that are not reproduced, what the study's own records say of the usual suspects."""

import pandas as pd

from hboa.analysis.names import sweep_title
from hboa.analysis.sporadic import OUTLIER
from hboa.analysis.verdicts import NOT_REPRODUCED, REPRODUCED
from hboa.analysis.words import listed, with_interval
from hboa.report import robustness
from hboa.report.findings import laws_of
from hboa.report.page import Page

NEAR_CAP = 0.8


def share_near_cap(runs: pd.DataFrame) -> pd.Series:
    """Of each sweep's final runs. A cap is known from the runs that it stopped, and harmless otherwise."""
    capped = runs["generations"].where(runs["stop_reason"] == "max_generations")
    cap = capped.groupby([runs["algorithm"], runs["problem"], runs["n"]]).transform("max")
    final = runs.assign(near=runs["generations"] > NEAR_CAP * cap)[runs["final"]]
    return final.groupby(["algorithm", "problem"])["near"].mean()


def show_method(page: Page) -> None:
    failed = page.failed_rows()
    near_cap = share_near_cap(page.tables["runs"].query("section == 'sporadic'"))
    optima = page.tables["optima"].groupby(["algorithm", "problem"])["at_edge"]
    rows = []
    for sweep, own in failed.groupby(["algorithm", "problem"], sort=False):
        exponents = laws_of(page, *sweep).loc[["optimal_speedup", "cross_validated_speedup"], "exponent"]
        at_edge = optima.get_group(sweep)
        shares = f"{at_edge.sum()} of {len(at_edge)}", f"{near_cap[sweep]:.1%}"
        rows.append((sweep_title(*sweep), ", ".join(own["claim"].unique()), *exponents, *shares))
    columns = [
        "",
        "Not reproduced",
        "Speedup's exponent",
        "Cross-validated",
        "Sizes at the edge",
        "Runs near the cap",
    ]
    caption = (
        "Three ways in which the method could mislead. Luck in picking the best t_sb shows as a gap between "
        "the two exponents. Too short a grid shows as sizes whose best t_sb is at its edge. Too low a cap "
        f"on generations shows as successful runs that used over {NEAR_CAP:.0%} of it."
    )
    page.table(pd.DataFrame(rows, columns=columns), caption)


def show_recounts(page: Page) -> None:
    failed, recounts = page.failed_rows().set_index("id"), page.tables["recounts"]
    columns = {"As judged": _estimates(failed)}
    for name, rows in recounts.groupby("counting", sort=False):
        columns[name.capitalize()] = _estimates(rows.set_index("id").loc[failed.index])
    caption = (
        "The same records, counted in other ways: evaluations without the first population, as in the paper; "
        "G / t_sb builds in a run of G generations, not rounded up; and each bisection capped at "
        f"{OUTLIER} times its cell's median, since a few that double far can sway a mean. A verdict is named "
        "where it would change."
    )
    page.table(pd.DataFrame({"Part": failed.index} | columns), caption)


def _estimates(rows: pd.DataFrame) -> list[str]:
    return [
        with_interval(row.estimate, row.ci_low, row.ci_high)
        + f", {row.verdict}" * (row.verdict != NOT_REPRODUCED)
        for row in rows.itertuples()
    ]


def show_settings(page: Page) -> None:
    varied = robustness.rows_of(page)
    varied = varied[varied["id"].isin(page.failed_rows()["id"])]
    if varied.empty:
        page.text(
            "This study does not check whether other values of the unstated settings would change this."
        )
    else:
        page.text("The last suspect is the settings that the paper leaves unstated. On the sensitivity grid:")
        page.bullets(f"{robustness.where_reproduced(own)}." for _, own in varied.groupby("claim"))
        passing = varied["id"][(varied["variant"] == "baseline") & (varied["verdict"] == REPRODUCED)]
        if len(passing):
            page.text(
                f"On that grid even the baseline passes {listed(passing)}, so there the difference lies in "
                "the grid and its noise. The verdict is that of the main grid."
            )
