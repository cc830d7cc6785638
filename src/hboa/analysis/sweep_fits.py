"""The power laws of a sweep, and the claims of the 2005 paper judged on them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from hboa.analysis import sporadic_claims as paper
from hboa.analysis import verdicts
from hboa.analysis.bootstrap import MIN_UNITS, RESAMPLES, Estimate, estimate
from hboa.analysis.fits import MIN_POINTS, PowerLaw, power_law
from hboa.analysis.sweeps import Sweep, sweeps
from hboa.analysis.words import counted, listed, span

OF_THE_OPTIMUM = ("optimal_speedup", "optimal_slowdown", "optimal_t_sb", "ratio")


def sweep_tables(bisections: pd.DataFrame, chapter: str) -> dict[str, pd.DataFrame]:
    """The optima, fits and claims of every sweep among these bisections."""
    optima, fits, claims = [], [], []
    for sweep in sweeps(bisections):
        fitted = SweepFits(sweep)
        optima.append(sweep.optimum_table())
        fits += fitted.fit_rows(chapter)
        claims += [{"variant": sweep.labels["variant"]} | row for row in fitted.claim_rows()]
    order: list[object] = [
        (criterion.claim, criterion.quantity, criterion.paper) for criterion, _, _ in paper.CRITERIA
    ]
    claims.sort(key=lambda row: order.index((row["claim"], row["quantity"], row["paper"])))
    return {
        "optima": pd.concat(optima, ignore_index=True),
        "fits": pd.DataFrame(fits),
        "claims": pd.DataFrame(claims, columns=["variant", *verdicts.COLUMNS]),
    }


class SweepFits:
    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.problem, self.algorithm = sweep.labels["problem"], sweep.labels["algorithm"]
        self.first_size = paper.FIRST_FITTED_SIZE.get(self.problem, 0)
        self.fitted = sweep.sizes >= self.first_size
        # The sizes that the claims rest on: those of the paper's fits that gave a speedup.
        self.judged = np.flatnonzero(self.fitted & np.isfinite(sweep.optimal["speedup"][0]))

    def _over_sizes(self, sample: np.ndarray) -> PowerLaw:
        return power_law(self.sweep.sizes[self.fitted], sample[:, self.fitted])

    @cached_property
    def laws(self) -> dict[str, PowerLaw]:
        sweep = self.sweep
        laws = {f"optimal_{name}": self._over_sizes(sample) for name, sample in sweep.optimal.items()}
        without_interval = np.full((1 + RESAMPLES, len(sweep.sizes)), np.nan)
        without_interval[0] = sweep.cross_validated_speedup()
        laws["cross_validated_speedup"] = self._over_sizes(without_interval)
        compared = np.abs(np.log(sweep.periods / paper.COMPARED_T_SB)).argmin()
        for column in sorted({0, compared}):
            for measure in ("evaluations", "population"):
                sample = sweep.means[measure][..., column]
                laws[f"{measure}_at_t_sb_{sweep.periods[column]}"] = self._over_sizes(sample)
        return laws

    def fit_rows(self, chapter: str) -> list[dict[str, object]]:
        labels = {name: self.sweep.labels[name] for name in ("algorithm", "variant", "problem")}
        return [law.row(chapter=chapter, quantity=name, **labels) for name, law in self.laws.items()]

    @cached_property
    def samples(self) -> dict[str, np.ndarray]:
        """The quantities of the claims, as far as the grid gives them."""
        sweep = self.sweep
        samples = {name: law.sample for name, law in self.laws.items()}
        if paper.COMPARED_T_SB in sweep.periods:
            # The slowdown's exponent is the difference of the two, fitted on the same sizes.
            column = list(sweep.periods).index(paper.COMPARED_T_SB)
            samples["excess"] = self._over_sizes(sweep.slowdown[..., column]).sample
        if not len(self.judged):
            return samples

        largest, rising = self.judged[-1], sweep.periods <= paper.RISING_T_SB
        rises = [
            power_law(sweep.periods[rising], sweep.speedup[:, row, rising]).sample for row in self.judged
        ]
        samples["rise"] = rises[-1]
        # The log-log slope of 2 ** rise is the slope of the rise against log2 n.
        samples["steepening"] = power_law(sweep.sizes[self.judged], 2 ** np.column_stack(rises)).sample
        samples["ratio"] = sweep.optimal["slowdown"][:, largest] / sweep.optimal["speedup"][:, largest]
        samples["flatness"] = power_law(sweep.periods, sweep.slowdown[:, largest]).sample
        return samples

    def claim_rows(self) -> Iterator[dict[str, object]]:
        for criterion, quantity, problems in paper.CRITERIA:
            if self.problem not in problems:
                continue
            found = estimate(self.samples[quantity]) if quantity in self.samples else Estimate()
            obstacle = self._obstacle(criterion.claim, quantity, found)
            # The paper measured hBOA, but derived S6 for an algorithm without niching, which BOA is.
            is_test = self.algorithm == "hboa" or criterion.claim == "S6"
            row = criterion.row(
                found,
                self.problem,
                algorithm=self.algorithm,
                role="test" if is_test else "context",
                basis=self._basis(),
                note=" ".join(filter(None, [obstacle, *self._remarks(quantity)])),
                withheld=bool(obstacle),
            )
            yield row if self.algorithm == "hboa" else row | {"id": f"{row['id']}-{self.algorithm}"}

    def _obstacle(self, claim: str, quantity: str, found: Estimate) -> str:
        """Why this grid cannot test a claim, or nothing if it can."""
        sweep = self.sweep
        if quantity == "excess" and paper.COMPARED_T_SB not in sweep.periods:
            return f"The grid has no t_sb = {paper.COMPARED_T_SB}."
        if np.isnan(found.low) or len(self.judged) < MIN_POINTS:
            return f"The study is too small: {self._missing()}."
        if claim == "S7" and sweep.sizes[self.judged[-1]] < paper.LARGE_SIZE:
            return f"The claim is about large n, and the grid stops below {paper.LARGE_SIZE}."
        # The paper's own optima were limited to its periods. Its model's are not.
        needs_room = claim == "S6" or sweep.periods[-1] < paper.PAPER_T_SB[-1]
        if quantity in OF_THE_OPTIMUM and needs_room and sweep.at_edge[self._rows(quantity)].mean() >= 0.5:
            return "The grid's periods stop short of the optimum."
        if quantity == "optimal_t_sb" and (sweep.at_edge | sweep.built_once)[self.judged].mean() >= 0.5:
            return "Any period that outlasts a run is as good as the best, which therefore has no exponent."
        return ""

    def _rows(self, quantity: str) -> np.ndarray:
        return self.judged[-1:] if quantity == "ratio" else self.judged

    def _missing(self) -> str:
        if self._fewest_bisections() < MIN_UNITS:
            return f"an interval needs {MIN_UNITS} bisections a cell"
        if len(self.judged) < MIN_POINTS:
            return f"a verdict needs a speedup at {MIN_POINTS} sizes of n ≥ {self.first_size}"
        return "it has too few solved periods for this fit"

    def _remarks(self, quantity: str) -> Iterator[str]:
        sweep = self.sweep
        rows = self._rows(quantity)
        at_edge = sweep.sizes[rows][sweep.at_edge[rows]]
        if quantity == "rise" and len(rows):
            inside = (sweep.optimal["t_sb"][0, rows] > 1) & ~(sweep.at_edge | sweep.built_once)[rows]
            yield f"The maximum lies inside the grid at {inside.sum()} of {counted(len(rows), 'size')}."
        if quantity in OF_THE_OPTIMUM and len(at_edge):
            yield f"The best t_sb is the longest one measured at n = {listed(at_edge)}."
        if quantity in OF_THE_OPTIMUM and len(once := sweep.sizes[rows][sweep.built_once[rows]]):
            yield f"It is best to build the structure only once at n = {listed(once)}."
        if unsolved := int((sweep.solved < sweep.bisections)[self.fitted].sum()):
            yield f"Left out as unsolved: {counted(unsolved, 'cell')}."

    def _fewest_bisections(self) -> int:
        return int(self.sweep.bisections[self.sweep.bisections > 0].min())

    def _basis(self) -> str:
        sizes = self.sweep.sizes[self.judged] if len(self.judged) else self.sweep.sizes
        bisections = counted(self._fewest_bisections(), "bisection")
        return f"n = {span(sizes)}; t_sb = {span(self.sweep.periods)}; {bisections} a cell"
