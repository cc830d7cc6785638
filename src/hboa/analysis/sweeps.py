"""One problem under one algorithm, over a grid of sizes and periods: its speedups, slowdowns and optima."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from hboa.analysis.bootstrap import MIN_UNITS, RESAMPLES, interval, resampled_means

SWEEP = ["section", "algorithm", "variant", "problem"]
CELL = [*SWEEP, "n", "t_sb"]
MEASURES = ["population", "generations", "evaluations", "builds", "build_cost"]
ONE_BUILD = 1.1  # mean builds a run: nine runs in ten need no second one


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """A quotient that is missing where either side is zero, as when no run needed a model."""
    return np.where(above > 0, above, np.nan) / np.where(below > 0, below, np.nan)


class Sweep:
    """Every array here is a bootstrap sample, with axes (resample, size, period) or (resample, size).

    The runs of a bisection share one population size, so bisections are what is resampled, or whole
    instances if a problem has enough. A cell with an unsolved bisection has no means: leaving that
    bisection out would flatter it.
    """

    def __init__(self, bisections: pd.DataFrame, measures: list[str] = MEASURES) -> None:
        self.labels = {name: bisections[name].iloc[0] for name in SWEEP}
        self.sizes, rows = np.unique(bisections["n"], return_inverse=True)
        self.periods, columns = np.unique(bisections["t_sb"], return_inverse=True)
        shape = len(self.sizes), len(self.periods)
        self.bisections, self.solved = np.zeros((2, *shape), dtype=int)
        np.add.at(self.bisections, (rows, columns), 1)
        np.add.at(self.solved, (rows, columns), bisections["solved"].to_numpy(int))

        values, all_instances = bisections[measures].to_numpy(float), bisections["instance"].to_numpy()
        means = np.full((len(measures), 1 + RESAMPLES, *shape), np.nan)
        self._units = {}
        for row, column in np.argwhere((self.solved == self.bisections) & (self.solved > 0)):
            chosen = (rows == row) & (columns == column)
            units, instances = values[chosen], all_instances[chosen]
            # The section and variant are left out, so that a cell has one interval in every study.
            identity = [
                self.labels["algorithm"],
                self.labels["problem"],
                self.sizes[row],
                self.periods[column],
            ]
            if len(names := sorted(set(instances))) >= MIN_UNITS:
                units = np.array([units[instances == name].mean(axis=0) for name in names])
                identity.pop()  # every period draws the same instances
            means[:, :, row, column] = resampled_means(units, *identity).T
            self._units[row, column] = dict(zip(measures, units.T, strict=True))
        self.means = dict(zip(measures, means, strict=True))

    def baseline(self, measure: str) -> np.ndarray:
        """The mean at t_sb = 1."""
        return self.means[measure][..., :1] * (1 if self.periods[0] == 1 else np.nan)

    @cached_property
    def speedup(self) -> np.ndarray:
        return ratio(self.baseline("build_cost"), self.means["build_cost"])

    @cached_property
    def slowdown(self) -> np.ndarray:
        return ratio(self.means["evaluations"], self.baseline("evaluations"))

    @cached_property
    def optimal(self) -> dict[str, np.ndarray]:
        """The best period of each resample, with its speedup and slowdown. Ties go to the shortest."""
        best = np.nan_to_num(self.speedup, nan=-1).argmax(axis=2, keepdims=True)
        speedup = np.take_along_axis(self.speedup, best, axis=2)[..., 0]
        slowdown = np.take_along_axis(self.slowdown, best, axis=2)[..., 0]
        found = {"t_sb": self.periods[best[..., 0]], "speedup": speedup, "slowdown": slowdown}
        has_choice = np.isfinite(self.speedup).sum(axis=2) > 1
        return {name: np.where(has_choice, sample, np.nan) for name, sample in found.items()}

    @property
    def at_edge(self) -> np.ndarray:
        """For each size, whether the best period is the longest measured, so the optimum may lie beyond."""
        longest = np.where(np.isfinite(self.speedup[0]), self.periods, 0).max(axis=1)
        return (self.optimal["t_sb"][0] == longest) & ~self.built_once

    @property
    def built_once(self) -> np.ndarray:
        """For each size, whether the best period outlasts the runs, so that no longer one could differ."""
        is_best = self.periods == self.optimal["t_sb"][0, :, None]
        return (is_best & (self.means["builds"][0] < ONE_BUILD)).any(axis=1)

    def cross_validated_speedup(self) -> np.ndarray:
        """For each size, the speedup when each bisection is scored at the period that the others chose."""
        speedups = np.full(len(self.sizes), np.nan)
        for row in np.flatnonzero(np.isfinite(self.optimal["speedup"][0])):
            measured = np.flatnonzero(np.isfinite(self.speedup[0, row]))
            costs = np.column_stack([self._units[row, column]["build_cost"] for column in measured])
            if len(costs) > 1:
                chosen = (costs.sum(axis=0) - costs).argmin(axis=1)
                speedups[row] = ratio(costs[:, 0].sum(), costs[np.arange(len(costs)), chosen].sum())
        return speedups

    def cell_table(self, samples: dict[str, np.ndarray]) -> pd.DataFrame:
        """One row for each cell, with each sample's value and interval."""
        sizes, periods = np.meshgrid(self.sizes, self.periods, indexing="ij")
        columns = {"n": sizes, "t_sb": periods, "bisections": self.bisections, "solved": self.solved}
        columns |= interval_columns(samples)
        present = self.bisections > 0
        return pd.DataFrame(self.labels | {name: values[present] for name, values in columns.items()})

    def optimum_table(self) -> pd.DataFrame:
        extras = {
            "cross_validated_speedup": self.cross_validated_speedup(),
            "at_edge": self.at_edge,
            "built_once": self.built_once,
        }
        return pd.DataFrame(self.labels | {"n": self.sizes} | interval_columns(self.optimal) | extras)


def interval_columns(samples: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        name + suffix: values
        for name, sample in samples.items()
        for suffix, values in zip(("", "_low", "_high"), interval(sample), strict=True)
    }


def sweeps(bisections: pd.DataFrame, measures: list[str] = MEASURES) -> Iterator[Sweep]:
    for _, rows in bisections.groupby(SWEEP, sort=False):
        yield Sweep(rows, measures)


def cell_table(bisections: pd.DataFrame) -> pd.DataFrame:
    tables = [
        sweep.cell_table(sweep.means | {"speedup": sweep.speedup, "slowdown": sweep.slowdown})
        for sweep in sweeps(bisections)
    ]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=CELL)
