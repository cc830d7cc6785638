"""CPU time of the audit and of publishing, and the size published, on the grids of paper and sensitivity.

The records are invented to follow the protocol, so nothing is simulated and nothing can be replayed.
The 2001 paper's own experiments are left out.
"""

import contextlib
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from hboa.analysis.records import PHASES
from hboa.experiments.bisection import settings_of
from hboa.experiments.cell import Cell, Json
from hboa.experiments.collect import completed
from hboa.experiments.manifest import Results
from hboa.experiments.plan import Plan
from hboa.experiments.provenance import provenance
from hboa.experiments.search import bisect
from hboa.experiments.store import Record, record_address
from hboa.experiments.study import SHIPPED, Study


def invented(cell: Cell, repeat: int, origin: Json) -> Record:
    seed, settings, trials = cell.repeat_seed(repeat), settings_of(cell), []
    draw, size = random.Random(seed), cell.labels["size"]

    def passes(population: int) -> bool:
        runs: list[Json] = []
        while len(runs) < cell.parameters["runs"] and (not runs or runs[-1]["solved"]):
            solved = draw.random() > 0.07 * (cell.limits["start"] * settings.t_sb**0.2 / population) ** 4
            generations = draw.randint(size // 4, size // 2)
            runs.append(
                {
                    "solved": solved,
                    "generations": generations,
                    "evaluations": population + generations * settings.offspring_count(population),
                    "builds": -(-generations // settings.t_sb),
                    "stop_reason": "optimum" if solved else "lost",
                    "best_fitness": size - (not solved) * draw.randint(1, 3),
                    "digest": draw.randbytes(8).hex(),
                }
            )
        trials.append({"population": population, "passed": solved, "runs": runs})
        return solved

    population = bisect(passes, cell.limits["start"], cell.limits["max_population"])
    return Record(
        address=record_address(cell, repeat),
        parameters=cell.parameters,
        repeat=repeat,
        seed=seed,
        result={"population": population, "trials": trials},
        seconds={name: round(draw.uniform(0.1, 1), 3) for name in (*PHASES, "total")},
        provenance=origin,
    )


def timed(*words: str) -> None:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    said = subprocess.check_output([sys.executable, "-m", "hboa", *words], text=True).splitlines()
    print(f"{spent() - before:5.1f} s  hboa {' '.join(words)}\n         {said[0]:.100}", flush=True)


def main(folder: str) -> None:
    with contextlib.chdir(folder):
        origin = provenance()
        for name in ("paper", "sensitivity"):
            sections = yaml.safe_load(SHIPPED[name].read_bytes())
            sections.pop("theory", None)
            Path(f"{name}.yaml").write_text(yaml.safe_dump(sections, sort_keys=False))
            plan = Plan(Study.read(f"{name}.yaml"))
            for task in plan.tasks:
                for repeat in task.missing:
                    plan.store.write(invented(task.cell, repeat, origin))
            plan.study.output.mkdir()
            completed(Results(plan.study.output, plan.draft())).write(plan.study.output)
        timed("publish", "results/paper", "results/sensitivity", "--save")
        timed("publish", "results/paper", "results/sensitivity")
        timed("audit", "published")
        timed("audit", "results/paper", "published")
        timed("audit", "published", "--trace", "S2-trap5")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else scratch)
