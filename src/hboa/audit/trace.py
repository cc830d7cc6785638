"""From a claim or a row of a table to the runs that it rests on."""

import csv
import re
from collections.abc import Callable
from typing import Any

from hboa.analysis.records import cell_key, record_tables
from hboa.analysis.scalability_criteria import SCALING_STOPS
from hboa.analysis.sporadic_claims import FIRST_FITTED_SIZE
from hboa.analysis.sweeps import CELL, SWEEP
from hboa.analysis.tables import USERS_TEXT, encoded
from hboa.audit.folder import MALFORMED
from hboa.audit.outputs import UNPUBLISHED, rows_of, stored_tables
from hboa.audit.records import Examination
from hboa.audit.replay import StoredRun, runs_in
from hboa.errors import InputError
from hboa.experiments.bisection import runs_of
from hboa.experiments.cell import Cell
from hboa.experiments.grids import BASELINE
from hboa.experiments.store import record_address

Row = dict[str, str]
Filter = dict[str, str | Callable[[int], bool]]  # what each column of a cell must be
_SECTION_OF_STOP = {stop: section for section, stop in SCALING_STOPS.items()}


def rows_named(examination: Examination, target: str) -> list[tuple[str, int, Row]]:
    """The table, number and fields of each row that `TABLE:ROW`, a claim's id, or a whole claim names."""
    if match := re.fullmatch(r"(?:.*/)?(\w+)(?:\.csv)?:(\d{1,12})", target.strip(), re.IGNORECASE):
        name, number = match[1].lower(), int(match[2])
        rows = _table(examination, name)
        if not 2 <= number <= len(rows) + 1:
            raise InputError(f"--trace: {name}.csv has rows 2 to {len(rows) + 1}, as its header is row 1")
        return [(name, number, rows[number - 2])]
    claims = [("claims", number, row) for number, row in enumerate(_table(examination, "claims"), 2)]
    for column in ("id", "claim"):
        if found := [each for each in claims if each[2].get(column, "").lower() == target.strip().lower()]:
            return found
    raise InputError(f"--trace: no claim {target}; give an id from claims.csv, or a row such as cells.csv:2")


def _table(examination: Examination, name: str) -> list[Row]:
    stored = stored_tables(examination.folder.folder)
    if name in stored:
        data = stored[name].read_bytes()
    elif name == UNPUBLISHED:
        data = encoded({name: record_tables(examination.folder)[name]})[name]
    else:
        raise InputError(f"--trace: there is no {name}.csv; it has {', '.join(sorted(stored)) or 'no table'}")
    try:
        header, *rows = filter(None, rows_of(data))
        return [dict(zip(header, row, strict=True)) for row in rows]
    except (csv.Error, ValueError):
        raise InputError(f"--trace: {name}.csv is damaged; an audit says how") from None


def runs_behind(examination: Examination, table: str, row: Row) -> list[StoredRun]:
    """Failed trials count too, since they decide the population that a bisection returns."""
    row = row | {column: row[column].removeprefix("'") for column in USERS_TEXT if column in row}
    try:
        if (wanted := _filter(table, row)) is None:
            return []
        cells = [cell for cell in examination.cells if _matches(_columns(cell), wanted)]
        only = {"network_examples": "0"}.get(table, row.get("repeat"))
        addresses = [record_address(c, r) for c in cells for r in range(c.repeats) if only in (None, str(r))]
        runs = runs_in(examination.sound[address] for address in dict.fromkeys(addresses))
        return [run for run in runs if table != "runs" or _seed_of(run) == int(row["seed"])]
    except MALFORMED:
        raise InputError(f"--trace: this row of {table}.csv is not one of ours; an audit says why") from None


def _seed_of(run: StoredRun) -> int:
    return runs_of(run.held.record.result, run.held.record.seed)[run.number][1]


def _columns(cell: Cell) -> dict[str, Any]:
    if cell.experiment == "bisection":
        return cell.labels | dict(zip(CELL, cell_key(cell), strict=True)) | {"experiment": cell.experiment}
    return cell.labels | {"experiment": cell.experiment, "n": cell.labels["size"]}


def _matches(columns: dict[str, Any], wanted: Filter) -> bool:
    return all(
        name in columns and (test(columns[name]) if callable(test) else str(columns[name]) == test)
        for name, test in wanted.items()
    )


def _same(row: Row, *columns: str, **more: Any) -> Filter:
    return {"experiment": "bisection"} | {column: row[column] for column in columns} | more


def _filter(table: str, row: Row) -> Filter | None:
    """None for a row that comes from an exact model."""
    match table:
        case "runs" | "bisections":
            return _same(row, *CELL, "instance")
        case "cells" | "timings":  # their speedups are against t_sb = 1
            return _same(row, *SWEEP, "n", t_sb=lambda period: period in (1, int(row["t_sb"])))
        case "optima" | "sensitivity_optima":
            return _same(row, *SWEEP, "n")
        case "scaling":
            return _same(row, "algorithm", "problem", "n", section=_SECTION_OF_STOP[row["stop"]])
        case "finite_populations":
            return _same(row, "n", experiment="tournaments", tournament_size=row["s"])
        case "convergence":
            return _same(row, "problem", "n", experiment="convergence")
        case "networks" | "network_examples":
            return _same(row, "problem", "n", "selection", "metric", experiment="networks")
        case "fits":
            sizes: Filter = {"n": lambda n: float(row["x_min"] or 0) <= n <= float(row["x_max"] or "inf")}
            return (wanted := _fit_filter(row)) and wanted | sizes
        case "claims" | "recounts":
            return _claim_filter(row, "sporadic")
        case "sensitivity":
            return _claim_filter(row, table)
        case "pair_models" | "population_law":
            return None
    raise LookupError(table)


def _fit_filter(row: Row) -> Filter | None:
    quantity = row["quantity"]
    if row["chapter"] != "scalability":
        period = quantity.partition("_at_t_sb_")[2]
        wanted = _same(row, "algorithm", "variant", "problem", section=row["chapter"])
        return wanted | {"t_sb": period} if period else wanted
    if quantity in ("n_crit", "infinite_population"):
        return None
    if quantity == "finite_population":
        return _same(row, experiment="tournaments", tournament_size=row["variant"].partition("s=")[2])
    if quantity == "convergence_time":
        return _same(row, "problem", experiment="convergence")
    return _same(row, "algorithm", "problem", section=_SECTION_OF_STOP[row["variant"]])


def _claim_filter(row: Row, sweep_section: str) -> Filter | None:
    if row["claim"].startswith("S"):
        first, variant = FIRST_FITTED_SIZE[row["problem"]], row.get("variant", BASELINE)
        return _same(row, "algorithm", "problem", section=sweep_section, variant=variant, n=first.__le__)
    match row["claim"]:
        case "B4":
            return _same(row, experiment="tournaments", tournament_size="2")
        case "B7":
            return _same(row, "problem", experiment="convergence")
        case "B8" | "B9":
            stop = "convergence" if row["id"].endswith("-converged") else "optimum"
            return _same(row, "algorithm", "problem", section=_SECTION_OF_STOP[stop])
        case "B11":
            selection = "truncation" if row["id"].endswith("-truncation") else "tournament"
            return _same(row, "problem", experiment="networks", selection=selection)
    return None
