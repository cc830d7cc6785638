"""A rough model of what a bisection costs. `--estimate` scales it to the machine at hand."""

from hboa.experiments.cell import Cell


def bisection_seconds(cell: Cell) -> float:
    size, runs = cell.parameters["problem"]["size"], cell.parameters["runs"]
    t_sb = cell.parameters["settings"].get("t_sb", 1)
    evaluations = 4 * runs * cell.limits["start"] * 3 * size**0.5 * t_sb**0.55
    return evaluations * size * 2e-9 * (0.4 + 0.6 / t_sb) + 0.02 * runs
