"""What was simulated for the 2001 paper: finite tournaments, time to convergence and BOA's scaling."""

import dataclasses
from collections.abc import Iterable, Iterator

import numpy as np

from hboa import theory
from hboa.analysis import scalability_criteria as criteria
from hboa.analysis.bootstrap import MIN_UNITS, RESAMPLES, Estimate, estimate, resampled_means
from hboa.analysis.fits import MIN_POINTS, power_law
from hboa.analysis.results import Results
from hboa.analysis.sweeps import Sweep, sweeps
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
        sizes = list(series.samples)
        variances = [theory.noise_variance("trap5", "dependent", size) for size in sizes]
        exacts = [theory.critical_population_size("trap5", "dependent", value, s) for value in variances]
        law, labels = power_law(sizes, series.matrix), {"problem": "trap5", "variant": f"dependent s={s}"}
        if sizes:
            yield "fits", law.row(quantity="finite_population", **labels)
            yield "fits", power_law(sizes, exacts).row(quantity="infinite_population", **labels)
        if s == 2:
            yield "claims", series.judged(criteria.FINITE_EXCESS, series.mean_ratio(exacts), "trap5")
            yield "claims", series.judged(criteria.FINITE_GROWTH, law.exponent, "trap5")
        if s == 2 and len(sizes) >= MIN_POINTS:
            found, modelled = (power_law(variances, values).exponent for values in (series.matrix, exacts))
            note = (
                "The rule was first stated in this form, and restated in n, as the claim is, after a small "
                f"trial. At these variances the exact model's own exponent is {modelled.value:.2f}."
            )
            row = series.judged(criteria.FINITE_GROWTH_IN_VARIANCE, found, "trap5")
            yield "claims", row | {"role": "context", "note": note}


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
    """Eqs 66, 71 and 72, and B8 and B9. Runs that go on to convergence are only context."""
    tested = set()
    for section, stop in criteria.SCALING_STOPS.items():
        for sweep in sweeps(results.section(section), list(criteria.SCALING_MEASURES)):
            yield from _scaling_of(sweep, stop)
            tested.add((stop, sweep.labels["algorithm"], sweep.labels["problem"]))
    for problem, parts in criteria.SCALING.items():
        if ("optimum", "boa", problem) not in tested:
            for criterion in parts.values():
                yield "claims", _judged(criterion, Estimate(), problem, [], 0, "bisection", "boa")


def _scaling_of(sweep: Sweep, stop: str) -> Rows:
    algorithm, problem = sweep.labels["algorithm"], sweep.labels["problem"]
    for row in sweep.cell_table(sweep.means).drop(columns=["section", "variant", "t_sb"]).to_dict("records"):
        yield "scaling", {"stop": stop} | row
    labels = {"algorithm": algorithm, "problem": problem, "variant": stop}
    solved = sweep.sizes[(sweep.solved == sweep.bisections)[:, 0]].tolist()
    for measure, sample in sweep.means.items():
        law = power_law(sweep.sizes, sample[..., 0])
        upper = power_law(sweep.sizes[-MIN_POINTS:], sample[:, -MIN_POINTS:, 0])
        yield "fits", law.row(quantity=measure, **labels)
        yield "fits", upper.row(quantity=f"{measure}_at_largest", **labels)
        if algorithm == "boa" and (criterion := criteria.SCALING.get(problem, {}).get(measure)):
            row = _judged(
                criterion, law.exponent, problem, solved, sweep.bisections.min(), "bisection", "boa"
            )
            if stop != "optimum":
                note = f"Runs go on to convergence. {row['note']}".strip()
                row |= {"id": f"{row['id']}-converged", "role": "context", "note": note}
            yield "claims", row
