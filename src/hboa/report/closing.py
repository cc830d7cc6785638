"""The closing sections: provenance, cost and advice."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
import yaml

from hboa.analysis.advice import TOLERANCE, best_period
from hboa.analysis.names import sweep_title, verbatim
from hboa.analysis.sweeps import CELL
from hboa.analysis.words import counted, duration, number, spread
from hboa.report.page import Page

EVALUATION_SECONDS = (0, 1e-7, 1e-6, 1e-5, 1e-3)


def show_provenance(page: Page) -> None:
    manifest = page.manifest
    simulated = [
        f"{counted(origin['records'], 'record')} came from {_origin(origin)}."
        for origin in manifest.simulated_with
    ]
    page.bullets([*simulated, f"The manifest came from {_origin(manifest.provenance)}."])
    page.show(
        "listing",
        "The whole study, with its defaults",
        yaml.safe_dump(page.config, sort_keys=False, default_flow_style=None, allow_unicode=True),
    )


def _origin(provenance: Mapping[str, Any]) -> str:
    commit = provenance["commit"]
    state = {True: ", with uncommitted changes", False: ", clean"}.get(provenance["dirty"], "")
    versions = ", ".join(f"{name} {version}" for name, version in sorted(provenance["versions"].items()))
    code = f"commit {commit[:12]}{state}" if commit else "code outside a git checkout"
    return f"{code}, on {verbatim(provenance['cpu'])} ({versions})"


def show_cost(page: Page) -> None:
    cost, runs = page.manifest.cost, page.tables["runs"]
    records, seconds = counted(cost["records"], "record"), duration(cost["cpu_seconds"])
    text = f"The study's {records} took {seconds} of CPU time to simulate."
    if len(runs):
        work = f"{counted(len(runs), 'run')} with {runs['evaluations'].sum():,} evaluations"
        text += f" Its tables list {work}, failed trials included."
    page.text(text)
    rows = [(name, part["records"], duration(part["cpu_seconds"])) for name, part in cost["sections"].items()]
    caption = "Cost by section. A record that two sections share is listed under both."
    page.table(pd.DataFrame(rows, columns=["Section", "Records", "CPU time"]), caption)


def _timed_sizes(page: Page) -> Iterator[tuple[str, int, pd.DataFrame]]:
    """A few sizes of each sweep, among those with a choice of periods."""
    cells = page.tables["cells"].query("section == 'sporadic'")
    if cells.empty:
        return
    cells = cells.dropna(subset="slowdown").merge(page.tables["timings"], on=CELL)
    cells = cells[cells.groupby(CELL[:-1])["t_sb"].transform("size") > 1]
    for (algorithm, problem), rows in cells.groupby(["algorithm", "problem"], sort=False):
        for size in spread(rows["n"]):
            yield sweep_title(algorithm, problem), size, rows[rows["n"] == size]


def show_advice(page: Page) -> None:
    sizes = list(_timed_sizes(page))
    if not sizes:
        return
    page.heading("Which t_sb to choose", level=2)
    page.text(
        "A longer period trades structure building for evaluations, so the choice depends on what an "
        "evaluation costs. We take each cell's measured CPU time without its evaluations, add its "
        f"evaluations at a given cost, and choose the shortest period that comes within {TOLERANCE:.0%} of "
        "the fastest."
    )
    rows = []
    for subject, size, cells in sizes:
        choices = [best_period(cells, seconds) for seconds in EVALUATION_SECONDS]
        cheapest = cells.loc[cells["speedup"].fillna(0).idxmax()]
        entries = [_entry(each.t_sb, each.speedup) for each in choices]
        rows.append((subject, size, *entries, _entry(cheapest["t_sb"], cheapest["speedup"])))
    costs = [duration(seconds) if seconds else "Free" for seconds in EVALUATION_SECONDS]
    caption = (
        "The period to choose for each cost of one evaluation, with the whole run's speedup against t_sb = "
        "1. The last column is the cost model's choice, for a program whose time is nearly all structure "
        "building."
    )
    page.table(pd.DataFrame(rows, columns=["", "n", *costs, "Structure only"]), caption)
    page.bullets(_rule_of_thumb(*entry) for entry in {entry[0]: entry for entry in sizes}.values())
    page.text(
        "Each period was timed at its own minimal population, which cells.csv lists: a longer period at the "
        "population of t_sb = 1 may miss the optimum. The times are this engine's on the machines above. "
        "An implementation whose structure search is slower gains more from a long period."
    )


def _entry(period: int, speedup: float) -> str:
    return f"{period} ({speedup:.1f}\N{MULTIPLICATION SIGN})" if period > 1 else "1"


def _roughly(population: float) -> str:
    return number(round(float(f"{population:.2g}")))


def _rule_of_thumb(subject: str, size: int, cells: pd.DataFrame) -> str:
    free = best_period(cells, 0)
    if free.t_sb == 1:
        return f"{subject}, n = {size}: keep t_sb = 1 even if evaluations are free."
    advice = [
        f"if evaluations are nearly free, use t_sb = {free.t_sb} with a population of about "
        f"{_roughly(free.population)} (against {_roughly(cells['population'].iloc[0])} at t_sb = 1)"
    ]
    plain = [best_period(cells, seconds).t_sb == 1 for seconds in EVALUATION_SECONDS]
    if plain[-1]:
        last_other = max(index for index, is_plain in enumerate(plain) if not is_plain)
        advice.append(f"keep t_sb = 1 if one takes {duration(EVALUATION_SECONDS[last_other + 1])} or more")
    return f"{subject}, n = {size}: {'; '.join(advice)}."
