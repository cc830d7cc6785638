"""The 2001 chapter's tables and verdicts, from made-up records whose laws are known."""

import math
from types import SimpleNamespace

import pandas as pd
import pytest

from hboa import theory
from hboa.analysis.records import BISECTION
from hboa.analysis.scalability import derive
from hboa.analysis.tables import encoded, parse_table
from hboa.experiments.convergence import convergence_cell
from hboa.experiments.networks import network_cells
from hboa.experiments.tournaments import tournament_cell
from hboa.figures.scalability import draw

SIZES = (30, 60, 120)
NOISE = (0.98, 1, 1.02)
MEASURES = ["population", "generations", "evaluations"]


class MadeUp:
    def __init__(self, cells=(), bisections=()):
        self.stored = list(cells)
        self.bisections = pd.DataFrame(bisections, columns=[*BISECTION, "solved", *MEASURES])

    def cells(self, experiment):
        return [cell for cell, _ in self.stored if cell.experiment == experiment]

    def records(self, cell):
        return [SimpleNamespace(result=r) for known, results in self.stored if known is cell for r in results]

    def section(self, name):
        return self.bisections[self.bisections["section"] == name]


def tournaments(size, noise=NOISE):
    exact = theory.critical_population_size(
        "trap5", "dependent", theory.noise_variance("trap5", "dependent", size)
    )
    return tournament_cell(size, 2, len(noise)), [{"population": e and 3 * exact * e} for e in noise]


def convergence(problem, size, factor, noise=NOISE):
    generations = factor * math.pi / 2 * math.sqrt(size) / 0.7978846
    runs = [{"solved": bool(e), "population": 1, "generations": generations * (e or 1)} for e in noise]
    return convergence_cell(problem, size, len(noise)), [{"runs": [run]} for run in runs]


def networks(problem, bic, k2):
    for cell in network_cells(problem, 30, 3):
        false = {"bic": bic, "k2": k2}[cell.labels["metric"]]
        example = {"generation": 1, "edges": [[0, 1]] * bool(false)}
        yield cell, [{"true": [0, 20], "false": [false * e] * 2, "example": example} for e in NOISE]


def bisections(problem, population, generations, noise=NOISE, section="scalability"):
    for n in SIZES:
        for repeat, e in enumerate(noise):
            measures = [
                (e or math.nan) * n**power for power in (population, generations, population + generations)
            ]
            yield (section, "boa", "baseline", problem, n, 1, "", repeat, bool(e), *measures)


def tables_of(*given):
    return {name: parse_table(data) for name, data in encoded(derive(MadeUp(*given))).items()}


@pytest.fixture(scope="module")
def full():
    cells = [tournaments(size) for size in SIZES]
    cells += [
        convergence(p, size, factor) for p, factor in {"onemax": 1.1, "dec3": 1.5}.items() for size in SIZES
    ]
    cells += [*networks("trap5", bic=10, k2=50), *networks("onemax", bic=10, k2=15)]
    laws = {"dec3": (0.8, 0.5), "trap5": (1.4, 0.5), "dec3-exp": (1, 1), "trap5-exp": (1, 1.3), "own": (1, 0)}
    rows = [row for problem, law in laws.items() for row in bisections(problem, *law)]
    return tables_of(cells, [*rows, *bisections("trap5-exp", 1, 0.95, section="theory")])


@pytest.mark.parametrize(
    ("name", "estimate", "verdict"),
    [
        ("B1", 1.05, "reproduced"),
        ("B2-onemax-independent", -4, "reproduced"),
        ("B3-trap5-dependent", 1.061, "reproduced"),
        ("B4-trap5-excess", 3, "reproduced"),
        ("B5-trap5-independent-s16", 2.031, "not reproduced"),
        ("B5-trap5-independent-s16-likely", 1.572, "reproduced"),
        ("B7-onemax-growth", 0.5, "reproduced"),
        ("B7-onemax-eq68", 1.1, "reproduced"),
        ("B7-dec3-eq68", 1.5, "not reproduced"),
        ("B7-trap5-eq68", math.nan, "inconclusive"),
        ("B8-dec3-population", 0.8, "reproduced"),
        ("B8-trap5-evaluations", 1.9, "not reproduced"),
        ("B9-dec3-exp-evaluations", 2, "reproduced"),
        ("B9-trap5-exp-generations", 1.3, "not reproduced"),
        ("B9-trap5-exp-generations-converged", 0.95, "reproduced"),
        ("B11-trap5", 5, "reproduced"),
        ("B11-onemax", 1.5, "not reproduced"),
    ],
)
def test_known_laws_give_their_estimates_and_verdicts(full, name, estimate, verdict):
    row = full["claims"].set_index("id").loc[name]
    assert full["claims"]["id"].is_unique
    assert (row["role"] == "context") == name.endswith(("likely", "converged"))
    assert (row["estimate"], row["verdict"]) == (pytest.approx(estimate, abs=1e-3, nan_ok=True), verdict)


def test_every_figure_is_drawn(full):
    names = {plate.name.removeprefix("2001-") for plate in draw(full)}
    scalings = {f"scaling-{kind}" for kind in ("uniform", "exponential", "other")}
    assert names == {f"figure-{number:02}" for number in range(3, 12)} | {"figure-03-edges"} | scalings


@pytest.mark.parametrize("noise", [(), (1,), (1, 1, None)], ids=["nothing run", "one repeat", "unsolved"])
def test_a_study_that_cannot_tell_is_inconclusive_and_says_why(noise):
    cells = [tournaments(size, noise) for size in SIZES] + [convergence("dec3", n, 1, noise) for n in SIZES]
    cells += networks("onemax", bic=0, k2=0)
    tables = tables_of(cells if noise else [], list(bisections("trap5", 1, 0.5, noise)))
    claims = tables["claims"]
    assert claims["claim"].unique().tolist() == [f"B{number}" for number in range(1, 12)]
    simulated = claims[claims["claim"].isin(["B4", "B7", "B8", "B9", "B11"])]
    assert set(simulated["verdict"]) == {"inconclusive"}
    assert simulated["note"].all()
    assert len(list(draw(tables))) >= 7
