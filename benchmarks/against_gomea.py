"""Evaluations and CPU time to the optimum, beside gomea, with the same Python objective for both.

python benchmarks/against_gomea.py PYTHON_THAT_HAS_GOMEA
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import hboa

PROBLEMS = {
    "Shuffled trap-5": ("trap5", 100, 200),
    "Shuffled hTrap": ("htrap", 27, 81),
    "2D spin glass": ("spin_glass", 100, 144),
    "MAX-SAT": ("max_sat", 60, 100),
}


def tasks(maker, size, seeds, budget):
    """Each seed gives another instance, as well as another run."""
    for seed in seeds:
        arguments = [size, seed]
        if maker == "spin_glass":
            glass = hboa.problem(f"spinglass-{seed}", size)
            arguments = [glass.ends.tolist(), glass.weights.tolist(), glass.optimum]
        yield {"maker": maker, "arguments": arguments, "size": size, "seed": seed, "budget": budget}


def runs(python, solver, work):
    command = [python, Path(__file__).resolve().with_name("solve.py"), solver]
    with tempfile.TemporaryDirectory() as folder:  # gomea writes where it runs
        output = subprocess.check_output(
            command,
            input=json.dumps(work),
            text=True,
            cwd=folder,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
    start_up, *results = (json.loads(line) for line in output.splitlines() if line.startswith("{"))
    return start_up["start_up"], results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=os.path.abspath)
    parser.add_argument("--seeds", type=int, default=7)
    parser.add_argument(
        "--first-seed", type=int, default=101, help="the defaults were tuned on seeds below 100"
    )
    parser.add_argument(
        "--budget", type=int, default=750_000, help="evaluations; a failed run counts in full"
    )
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    pythons = {"hboa": sys.executable, "gomea": options.python, "gomea, filtered": options.python}
    print("| Problem | n | Solver | Solved | Evaluations | CPU s | Mean CPU s | hboa's share |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    start_ups, medians = {}, {}
    for title, (maker, *sizes) in PROBLEMS.items():
        for size in sizes:
            work = list(tasks(maker, size, seeds, options.budget))
            for solver, python in pythons.items():
                start_ups[solver], results = runs(python, solver, work)
                seconds = [run["seconds"] for run in results]
                medians[solver] = median(seconds)
                solved = sum(run["solved"] for run in results)
                bound = "under " * (2 * solved <= len(results))  # its median run was cut short
                cells = [
                    *((title, size) if solver == "hboa" else ("", "")),
                    solver,
                    f"{solved}/{len(results)}",
                    f"{median(run['evaluations'] for run in results):,.0f}",
                    f"{medians[solver]:.3f}",
                    f"{sum(seconds) / len(seconds):.3f}",
                    "" if solver == "hboa" else f"{bound}{medians['hboa'] / medians[solver]:.2f}",
                ]
                print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"\nStart-up, not counted above: hboa {start_ups['hboa']:.2f} s, gomea {start_ups['gomea']:.2f} s.")


if __name__ == "__main__":
    main()
