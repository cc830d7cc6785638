"""Studies whose records follow stated laws, so that the right tables and verdicts are known."""

import numpy as np

from hboa.experiments.cell import Cell
from hboa.experiments.manifest import Manifest
from hboa.experiments.store import ARCHIVE, Archive, Record, record_address

ORIGIN = {"commit": "0123456789abcdef", "dirty": False, "cpu": "test cpu", "versions": {"python": "3"}}
PHASES = ("selection", "structure", "parameters", "sampling", "evaluation", "replacement")


def as_the_paper_says(n, t_sb, variant="baseline"):
    """The population and the builds of a run. The speedup peaks at t_sb = √n, and nothing slows down."""
    best = n**0.5
    speedup = t_sb / (1 + (t_sb / best) ** 4 / 3)
    return 50 * n, 1000 / speedup


def run(solved, population, builds):
    return {
        "solved": solved,
        "generations": 20,
        "evaluations": population * 21,
        "builds": builds,
        "stop_reason": "optimum" if solved else "max_generations",
        "best_fitness": 1.0,
        "digest": "00e5000000000000",
    }


def record(cell, repeat, law, noise):
    """A law that gives None leaves the bisection unsolved."""
    seed = cell.repeat_seed(repeat)
    found = law(cell.labels["size"], cell.labels["t_sb"], cell.labels["variant"])
    trials = [{"population": 2, "passed": False, "runs": [run(False, 2, 1)]}]
    population, seconds = None, {"total": 1.0}
    if found:
        population = round(found[0] * np.random.default_rng(seed).lognormal(0, noise))
        runs = [run(True, population, round(found[1]))] * cell.parameters["runs"]
        trials.append({"population": population, "passed": True, "runs": runs})
        seconds |= dict.fromkeys(PHASES, population * 1e-5) | {"structure": population * found[1] * 1e-7}
    result = {"population": population, "trials": trials}
    fields = {"parameters": cell.parameters, "repeat": repeat, "seed": seed, "provenance": ORIGIN}
    return Record(address=record_address(cell, repeat), result=result, seconds=seconds, **fields)


def grid(
    problems, periods, bisections=3, *, section="sporadic", algorithm="hboa", variant="baseline", **more
):
    return [
        Cell(
            experiment="bisection",
            parameters={
                "problem": {"function" if more.get("own") else "builtin": problem, "size": n, "of": instance},
                "settings": {"t_sb": t_sb, "algorithm": algorithm, "variant": variant},
                "runs": more.get("runs", 2),
            },
            repeats=bisections,
            labels={"algorithm": algorithm, "variant": variant, "problem": problem, "size": n}
            | {"t_sb": t_sb, "instance": instance},
            section=section,
            fingerprint="0",
        )
        for problem, sizes in problems.items()
        for n in sizes
        for instance in more.get("instances", [""])
        for t_sb in periods
    ]


def write_study(folder, cells, law=as_the_paper_says, noise=0.01):
    records = [record(cell, repeat, law, noise) for cell in cells for repeat in range(cell.repeats)]
    Archive.write(folder / ARCHIVE, records)
    variants = {cell.labels["variant"]: {"penalty": 1.0} for cell in cells}
    variants.pop("baseline", None)
    study = {cell.section: {"variants": variants} for cell in cells}
    cost = {"cpu_seconds": float(len(records)), "records": len(records)}
    Manifest(
        name=folder.name,
        study=study,
        provenance=ORIGIN,
        simulated_with=[ORIGIN | {"records": len(records)}],
        cost=cost | {"sections": dict.fromkeys(study, cost)},
        records=ARCHIVE,
        cells=cells,
    ).write(folder)
    return folder
