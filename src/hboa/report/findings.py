"""What the sweeps over t_sb found, in sentences and small tables."""

from collections.abc import Iterator

import pandas as pd

from hboa.analysis.names import ALGORITHMS, PROBLEMS, problem_title, sweep_title
from hboa.analysis.sweeps import CELL
from hboa.analysis.words import listed, measured, number
from hboa.figures.names import paper_numbers, plate_names
from hboa.report import robustness
from hboa.report.page import Page


def show_sweeps(page: Page, in_paper: bool) -> None:
    """Each sweep that the 2005 paper has, or each that it lacks, with its three figures."""
    sweeps = list(page.tables["optima"].groupby(["algorithm", "problem"], sort=False))
    for (algorithm, problem), optima in sorted(sweeps, key=lambda sweep: paper_numbers(*sweep[0])):
        if bool(paper_numbers(algorithm, problem)) == in_paper:
            page.heading(sweep_title(algorithm, problem) + " (not in the paper)" * (not in_paper))
            page.text(" ".join([*_optimum(optima), *_scaling(laws_of(page, algorithm, problem))]))
            over_periods, *over_sizes = plate_names(algorithm, problem)
            page.figure(over_periods)
            page.figure(*over_sizes)


def headlines(page: Page) -> Iterator[str]:
    """The main finding of each sweep, for a study that has no verdicts to open with."""
    if "optima" in page.tables:
        for sweep, optima in page.tables["optima"].groupby(["algorithm", "problem"], sort=False):
            yield " ".join([f"{sweep_title(*sweep)}.", *_optimum(optima)])


def laws_of(page: Page, algorithm: str, problem: str) -> pd.DataFrame:
    fits = page.tables["fits"]
    return fits[(fits["algorithm"] == algorithm) & (fits["problem"] == problem)].set_index("quantity")


def _power(law: pd.Series) -> str:
    """With the same two decimals as in the figures."""
    value, low, high = law[["exponent", "ci_low", "ci_high"]]
    interval = f" [{low:z.2f}, {high:z.2f}]" if low < high else ""
    return f"n^{value:z.2f}{interval}".replace("-", "\N{MINUS SIGN}")


def _optimum(optima: pd.DataFrame) -> Iterator[str]:
    solved = optima.dropna(subset="speedup")
    if solved.empty:
        yield (
            "There is no speedup to report. That takes a size whose runs build a model and reach the "
            "optimum, both at t_sb = 1 and at a longer period."
        )
        return
    last = solved.iloc[-1]
    _, speedup, slowdown = robustness.optimum_cells(last)
    edge = ", the longest one measured" * bool(last["at_edge"])
    edge += ", with which the structure is built only once" * bool(last["built_once"])
    if last["t_sb"] == 1:
        yield f"At n = {last['n']} no period makes structure building cheaper than t_sb = 1 does."
    else:
        yield (
            f"At n = {last['n']} the best period is t_sb = {number(last['t_sb'])}{edge}. It speeds up "
            f"structure building by a factor of {speedup}, and multiplies the evaluations by {slowdown}."
        )


def _scaling(laws: pd.DataFrame) -> Iterator[str]:
    if pd.notna(laws.loc["optimal_speedup", "exponent"]):
        speedup, slowdown, validated = (
            _power(laws.loc[name])
            for name in ("optimal_speedup", "optimal_slowdown", "cross_validated_speedup")
        )
        has_validated = pd.notna(laws.loc["cross_validated_speedup", "exponent"])
        aside = f" (cross-validated, {validated})" * has_validated
        yield f"The optimal speedup scales as {speedup}{aside}, and its slowdown as {slowdown}."
    growth = laws[laws.index.str.startswith("evaluations")].dropna(subset="exponent")
    if len(growth):
        powers = (f"as {_power(law)} at t_sb = {name.rpartition('_')[2]}" for name, law in growth.iterrows())
        yield f"Evaluations scale {listed(powers)}."


def _largest(optima: pd.DataFrame) -> pd.DataFrame:
    return optima.dropna(subset="speedup").groupby(["algorithm", "problem"], sort=False).tail(1)


def show_timed(page: Page) -> None:
    timings = page.tables["timings"]
    optima = _largest(page.tables["optima"]).astype({"t_sb": int}).merge(timings, on=CELL)
    plain = timings[timings["t_sb"] == 1].set_index(CELL[:-1])
    rows = []
    for _, row in optima.iterrows():
        baseline = plain.loc[tuple(row[CELL[:-1]])]
        timed = (measured(row, name) for name in ("structure_speedup", "run_speedup"))
        period, speedup, _ = robustness.optimum_cells(row)
        share = f"{baseline['structure_seconds'] / baseline['run_seconds']:.0%}"
        subject = f"{sweep_title(row['algorithm'], row['problem'])}, n = {row['n']}"
        rows.append((subject, period, speedup, row["cross_validated_speedup"], *timed, share))
    columns = [
        "",
        "Best t_sb",
        "Cost model",
        "Cross-validated",
        "Timed: structure",
        "Timed: whole run",
        "Share",
    ]
    caption = (
        "Speedups at the period that the cost model favours. Share is the part of a run's time that goes to "
    )
    page.table(
        pd.DataFrame(rows, columns=columns),
        f"{caption}structure building at t_sb = 1. {robustness.OPTIMUM_KEY}",
    )


def show_gamblers_ruin(page: Page) -> None:
    optima = page.tables["optima"].dropna(subset=["t_sb", "predicted_t_sb"])
    if optima.empty:
        return
    page.heading("The gambler's-ruin model")
    page.text(
        "Section 4 of the paper bounds t_sb by the time in which a wrongly modelled block is lost, which "
        "grows as √n. The derivation assumes no niching. hBOA has niching and BOA has none, so BOA is the "
        "model's proper test."
    )
    page.figure("gamblers-ruin")
    page.bullets(
        f"{ALGORITHMS[algorithm]} on {problem_title(problem)}: the best period lies within the bound at "
        f"{(rows['t_sb'] <= rows['predicted_t_sb']).sum()} of {len(rows)} sizes. At n = {rows['n'].iloc[-1]} "
        f"it is {number(rows['t_sb'].iloc[-1])}, against a bound of "
        f"{number(rows['predicted_t_sb'].iloc[-1])}."
        + f" Building only once is best at {rows['built_once'].sum()} of the sizes."
        * bool(rows["built_once"].any())
        for (algorithm, problem), rows in optima.groupby(["algorithm", "problem"], sort=False)
    )


def has_paper_problems(page: Page) -> bool:
    return bool(page.tables["optima"]["problem"].isin(list(PROBLEMS)).any())
