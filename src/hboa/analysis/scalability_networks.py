"""The networks that BOA learned: Figure 3 and claim B11."""

import dataclasses

import numpy as np

from hboa.analysis import scalability_criteria as criteria
from hboa.analysis.bootstrap import MIN_UNITS, Estimate, estimate, resampled_means
from hboa.analysis.results import Results
from hboa.analysis.scalability_runs import Rows
from hboa.analysis.sweeps import ratio
from hboa.analysis.words import counted, span
from hboa.problems.builtin import builtin


def network_rows(results: Results) -> Rows:
    false_edges: dict[tuple[str, str, str], dict[int, np.ndarray]] = {}
    runs = 0
    for cell in results.cells(experiment="networks"):
        problem, size, selection, metric = identity = [
            cell.labels[name] for name in ("problem", "size", "selection", "metric")
        ]
        key = {"problem": problem, "n": size, "selection": selection, "metric": metric}
        learned, runs = [record.result for record in results.records(cell)], cell.repeats
        # A run is the unit, however many networks it built.
        per_run = [(np.mean(run["true"]), np.mean(run["false"]), run["false"][0]) for run in learned]
        true, false, first_false = resampled_means(per_run, "networks", *identity).T
        false_edges.setdefault((problem, selection, metric), {})[size] = false
        share = true / np.where(true + false > 0, true + false, np.nan)
        samples = {"true": true, "false": false, "first_false": first_false, "true_share": share}
        row = key | {"population": cell.parameters["population"], "runs": runs}
        for name, sample in samples.items():
            row |= estimate(sample).columns(name)
        yield "networks", row

        example, width = learned[0]["example"], builtin(problem, size).block_size
        key |= {"block_size": width, "generation": example["generation"]}
        for parent, child in example["edges"] or [(None, None)]:
            yield "network_examples", key | {"parent": parent, "child": child}

    for problem in criteria.NETWORK_PROBLEMS:
        for selection in ("tournament", "truncation"):
            k2, bic = (false_edges.get((problem, selection, metric), {}) for metric in ("k2", "bic"))
            if k2 or selection == "tournament":
                yield "claims", _claim(problem, selection, k2, bic, runs)


def _claim(
    problem: str, selection: str, k2: dict[int, np.ndarray], bic: dict[int, np.ndarray], runs: int
) -> dict[str, object]:
    if not k2:
        note = "The study does not run this experiment."
        return criteria.FALSE_EDGES.row(Estimate(), problem, algorithm="boa", note=note)
    found = estimate(ratio(np.sum(list(k2.values()), axis=0), np.sum(list(bic.values()), axis=0)))
    basis = f"n = {span(k2)}; {selection} selection; {counted(runs, 'run')} a cell"
    note = ""
    if runs < MIN_UNITS:
        note = f"The study is too small: an interval needs {MIN_UNITS} runs a cell."
    elif np.isnan(found).any():
        note = "Too few false edges were learned to give a ratio."
    if selection == "tournament":
        return criteria.FALSE_EDGES.row(found, problem, algorithm="boa", basis=basis, note=note)
    criterion = dataclasses.replace(criteria.FALSE_EDGES, part=selection)
    return criterion.row(found, problem, algorithm="boa", role="context", basis=basis, note=note)
