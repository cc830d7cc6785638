"""What was simulated for the 2001 paper: finite tournaments, time to convergence and BOA's scaling."""

import dataclasses
from collections.abc import Iterable, Iterator

import numpy as np

from hboa import theory
from hboa.analysis import scalability_criteria as criteria
from hboa.analysis.bootstrap import MIN_UNITS, RESAMPLES, Estimate, estimate, resampled_means
from hboa.analysis.fits import MIN_POINTS, power_law
from hboa.analysis.results import Results
from hboa.analysis.sweeps import sweeps
from hboa.analysis.verdicts import Criterion
from hboa.analysis.words import counted, span

Row = dict[str, object]
Rows = Iterator[tuple[str, Row]]  # each row with the name of its table


@dataclasses.dataclass
class Series:
    """Bootstrap samples of one measure, by problem size."""

    unit: str  # what is resampled
    samples: dict[int, np.ndarray] = dataclasses.field(default_factory=dict)
    units: int = 0

    def add(self, size: int, values: Iterable[float | None], *identity: object) -> Estimate:
        """A cell with an unsolved unit has no mean: leaving that unit out would flatter it."""
        units = np.array(list(values), dtype=float)
        self.units = len(units)
        sample = resampled_means(units, *identity, size)
        if np.isfinite(sample[0]):
            self.samples[size] = sample
        return estimate(sample if size in self.samples else sample * np.nan)

    @property
    def matrix(self) -> np.ndarray:
        return np.array(list(self.samples.values())).reshape(-1, 1 + RESAMPLES).T

    def mean_ratio(self, predicted: list[float]) -> Estimate:
        """The geometric mean over the sizes, so that one cell alone decides nothing."""
        if not self.samples:
            return Estimate()
        return estimate(np.exp(np.log(self.matrix / predicted).mean(axis=1)))

    def judged(self, criterion: Criterion, found: Estimate, problem: str, algorithm: str = "") -> Row:
        return _judged(criterion, found, problem, list(self.samples), self.units, self.unit, algorithm)


def _judged(
    criterion: Criterion,
    found: Estimate,
    problem: str,
    sizes: list[int],
    units: int,
    unit: str,
    algorithm: str,
) -> Row:
    note = ""
    if not units:
        note = "The study does not run this experiment."
    elif units < MIN_UNITS:
        note = f"The study is too small: an interval needs {counted(MIN_UNITS, unit)} a cell."
    elif len(sizes) < MIN_POINTS:
        note = f"The study is too small: this needs {MIN_POINTS} solved sizes."
    basis = f"n = {span(sizes)}; {counted(units, unit)} a cell" if sizes else ""
    return criterion.row(found, problem, algorithm=algorithm, basis=basis, note=note, withheld=bool(note))


def tournament_rows(results: Results) -> Rows:
    """Figures 8b and 9b, and B4."""
    by_pressure = {2: Series("bisection")}
    for cell in results.cells(experiment="tournaments"):
        size, s = cell.labels["size"], cell.labels["tournament_size"]
        populations = [record.result["population"] for record in results.records(cell)]
        found = by_pressure.setdefault(s, Series("bisection")).add(size, populations, "tournaments", s)
        variance = theory.noise_variance("trap5", "dependent", size)
        exact = theory.critical_population_size("trap5", "dependent", variance, s)
        key = {"s": s, "n": size, "variance": variance, "bisections": cell.repeats}
        yield "finite_populations", key | found.columns("population") | {"n_crit": exact}

    for s, series in sorted(by_pressure.items()):
        variances = [theory.noise_variance("trap5", "dependent", size) for size in series.samples]
        law = power_law(variances, series.matrix)
        if variances:
            yield "fits", law.row(problem="trap5", variant=f"dependent s={s}", quantity="finite_population")
        if s == 2:
            exacts = [theory.critical_population_size("trap5", "dependent", value) for value in variances]
            yield "claims", series.judged(criteria.FINITE_EXCESS, series.mean_ratio(exacts), "trap5")
            yield "claims", series.judged(criteria.FINITE_GROWTH, law.exponent, "trap5")


def convergence_rows(results: Results) -> Rows:
    """Figure 11 and B7."""
    intensity = theory.truncation_intensity(0.5)
    by_problem = {problem: Series("run") for problem in criteria.CONVERGENCE_PROBLEMS}
    for cell in results.cells(experiment="convergence"):
        problem, size = cell.labels["problem"], cell.labels["size"]
        finals = [record.result["runs"][-1] for record in results.records(cell)]
        generations = [run["generations"] if run["solved"] else None for run in finals]
        found = by_problem[problem].add(size, generations, "convergence", problem)
        key = {"problem": problem, "n": size, "runs": cell.repeats}
        key["population"] = max(run["population"] for run in finals)
        predicted = theory.generations_to_convergence(size, intensity)
        yield "convergence", key | found.columns("generations") | {"predicted": predicted}

    for problem, series in by_problem.items():
        law = power_law(list(series.samples), series.matrix)
        match = series.mean_ratio([theory.generations_to_convergence(n, intensity) for n in series.samples])
        if series.samples:
            yield "fits", law.row(algorithm="boa", problem=problem, quantity="convergence_time")
        yield "claims", series.judged(criteria.CONVERGENCE_GROWTH, law.exponent, problem, "boa")
        yield "claims", series.judged(criteria.CONVERGENCE_MATCH, match, problem, "boa")


def scaling_rows(results: Results) -> Rows:
    """Eqs 66, 71 and 72, and B8 and B9."""
    untested = dict(criteria.SCALING)
    for sweep in sweeps(results.section("scalability"), list(criteria.SCALING_MEASURES)):
        algorithm, problem = sweep.labels["algorithm"], sweep.labels["problem"]
        for row in (
            sweep.cell_table(sweep.means).drop(columns=["section", "variant", "t_sb"]).to_dict("records")
        ):
            yield "scaling", row
        laws = {measure: power_law(sweep.sizes, sample[..., 0]) for measure, sample in sweep.means.items()}
        for measure, law in laws.items():
            yield "fits", law.row(algorithm=algorithm, problem=problem, quantity=measure)
            upper = power_law(sweep.sizes[-MIN_POINTS:], sweep.means[measure][:, -MIN_POINTS:, 0])
            yield "fits", upper.row(algorithm=algorithm, problem=problem, quantity=f"{measure}_at_largest")
        if algorithm == "boa":
            solved = sweep.sizes[(sweep.solved == sweep.bisections)[:, 0]].tolist()
            for measure, criterion in untested.pop(problem, {}).items():
                found, units = laws[measure].exponent, int(sweep.bisections.min())
                yield "claims", _judged(criterion, found, problem, solved, units, "bisection", "boa")
    for problem, parts in untested.items():
        for criterion in parts.values():
            yield "claims", _judged(criterion, Estimate(), problem, [], 0, "bisection", "boa")
