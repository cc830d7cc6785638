"""What the study found of the 2001 paper, in sentences and small tables."""

import pandas as pd

from hboa.analysis import scalability_criteria as criteria
from hboa.analysis.fits import MIN_POINTS
from hboa.analysis.names import ALGORITHMS, problem_title
from hboa.analysis.words import listed, measured, number, with_interval
from hboa.report.page import Page

NOT_RUN = "This study does not run {}. The key {} of a study file adds it."


def _range(values: pd.Series) -> str:
    low, high = number(values.min()), number(values.max())
    return low if low == high else f"{low} to {high}"


def _exponent(law: pd.Series) -> str:
    return with_interval(law["exponent"], law["ci_low"], law["ci_high"])


def _curves(page: Page, column: str) -> pd.DataFrame:
    """A column of the trap-5 model on the verdicts' range, by variance, s and pair."""
    models = page.tables["pair_models"]
    rows = models[(models["problem"] == "trap5") & models["variance"].between(*criteria.VERDICT_VARIANCES)]
    return rows.pivot(index="variance", columns=["s", "pair"], values=column)


def show_population_law(page: Page) -> None:
    law = page.tables["population_law"]
    shortfall = 1 - law["n_crit_approx"] / law["n_crit"]
    page.text(
        f"In Figure 4, eq. 16 falls {shortfall.min():.0%} to {shortfall.max():.0%} short of the "
        "root of eq. 15. That root is a linear term times a logarithm, so no one exponent holds everywhere."
    )


def show_approximation_error(page: Page) -> None:
    error = (_curves(page, "d_approx")[2] / _curves(page, "d")[2] - 1).abs()
    first = error.iloc[0]
    page.text(
        f"On trap-5 at σ² = {number(error.index[0])}, eq. 42 is within {first['dependent']:.1%} of the "
        f"exact D, and eq. 61 within {first['independent']:.1%}. At σ² = {number(error.index[-1])} "
        f"neither is off by more than {error.iloc[-1].max():.2%}."
    )


def show_finite_populations(page: Page) -> None:
    if "finite_populations" not in page.tables:
        return page.text(NOT_RUN.format("tournaments on finite populations", "theory.tournaments"))
    laws = page.tables["fits"].query("quantity.str.endswith('finite_population')")
    rows = []
    for s, cells in page.tables["finite_populations"].dropna(subset="population").groupby("s"):
        exponents = (_exponent(law) for _, law in laws[laws["variant"] == f"dependent s={s}"].iterrows())
        largest, excess = measured(cells.iloc[-1], "population"), cells["population"] / cells["n_crit"]
        rows.append((s, _range(cells["n"]), largest, _range(excess), *exponents))
    columns = ["s", "n", "N at the largest n", "N over N_crit", "Exponent in n", "That of N_crit"]
    page.table(pd.DataFrame(rows, columns=columns), "Finite populations on trap-5, with 95% intervals.")


def show_pressure(page: Page) -> None:
    laws = page.tables["fits"].query("quantity == 'n_crit' and problem == 'trap5'").set_index("variant")
    sizes = _curves(page, "n_crit").iloc[0]
    rows = []
    for pair in ("dependent", "independent"):
        for s in sizes.index.unique("s"):
            stated = criteria.PRESSURE_GROWTH.get((pair, s))
            ours = (f"{laws.loc[f'{pair} s={s} {name}', 'exponent']:.3f}" for name in ("verdict", "likely"))
            rows.append((pair, s, stated.paper if stated else "", *ours))
    ranges = (
        f"σ² = {_range(pd.Series(ends))}" for ends in (criteria.VERDICT_VARIANCES, criteria.LIKELY_VARIANCES)
    )
    table = pd.DataFrame(rows, columns=["Bits", "s", "The paper", *ranges])
    page.table(table, "Exponents of N_crit in σ² on trap-5, from the exact model on two ranges.")
    widths = sizes[:, "independent"] / sizes[:, "dependent"]
    page.text(
        f"At σ² = {number(sizes.name)}, a false edge takes {number(widths[2])} times the population of a "
        f"true one with binary tournaments, and {number(widths[16])} times with s = 16."
    )


def show_metrics(page: Page) -> None:
    shares = _curves(page, "n_crit_k2")[2] / _curves(page, "n_crit")[2]
    page.text(
        f"On trap-5 with σ² = {_range(shares.index.to_series())}, K2's N_crit is "
        f"{_range(shares['dependent'])} of BIC's for dependent bits, and {_range(shares['independent'])} "
        "for independent ones."
    )


def show_networks(page: Page) -> None:
    if "networks" not in page.tables:
        return page.text(NOT_RUN.format("the experiment on learned networks", "theory.networks"))
    rows = [
        (
            f"{problem_title(row['problem'])}, n = {row['n']}, N = {row['population']:,}",
            f"{row['metric'].upper()}, {row['selection']}",
            *(measured(row, name) for name in ("true", "false", "first_false")),
        )
        for _, row in page.tables["networks"].iterrows()
    ]
    columns = ["Problem", "Metric, selection", "True edges", "False edges", "False edges at first"]
    page.table(
        pd.DataFrame(rows, columns=columns),
        "Edges in the mean network of a run, and in its first network, with 95% intervals.",
    )


def show_convergence(page: Page) -> None:
    if "convergence" not in page.tables:
        return page.text(NOT_RUN.format("BOA to convergence", "theory.convergence"))
    page.bullets(
        f"On {problem_title(problem)}, with n = {_range(cells['n'])}, convergence takes "
        f"{_range(cells['generations'] / cells['predicted'])} times eq. 68."
        for problem, cells in page.tables["convergence"]
        .dropna(subset="generations")
        .groupby("problem", sort=False)
    )


def show_scaling(page: Page) -> None:
    if "scaling" not in page.tables:
        return page.text(NOT_RUN.format("bisections over problem sizes", "scalability"))
    keys = ["algorithm", "problem", "variant", "quantity"]
    laws = {tuple(law[keys]): law for _, law in page.tables["fits"].iterrows()}
    rows, unsolved = [], []
    for (algorithm, problem), both in page.tables["scaling"].groupby(keys[:2], sort=False):
        subject = f"{ALGORITHMS[algorithm]}, {problem_title(problem)}"
        for stop, cells in both.groupby("stop", sort=False):
            if len(missing := cells["n"][cells["population"].isna()]):
                unsolved.append(f"{subject}, run to {stop}, at n = {listed(missing)}")
            for suffix in ("", "_at_largest")[: 1 + (len(cells) > MIN_POINTS)]:
                fitted = [laws[algorithm, problem, stop, name + suffix] for name in criteria.SCALING_MEASURES]
                if fitted[0]["points"] > 1:
                    sizes = _range(fitted[0][["x_min", "x_max"]])
                    rows.append((subject, stop, sizes, *map(_exponent, fitted)))
    table = pd.DataFrame(rows, columns=["", "Run to", "n", "Population", "Generations", "Evaluations"])
    table[""] = table[""].mask(table[""].duplicated(), "")
    page.table(
        table,
        "Exponents in n, with 95% intervals. The verdicts rest on runs to the optimum at all sizes. Where "
        f"there are more, the {MIN_POINTS} largest are also fitted alone, to show how the exponent moves.",
    )
    if unsolved:
        page.text(f"Left out, because a bisection found no population that solves it: {'; '.join(unsolved)}.")


def checks(page: Page) -> dict[str, str]:
    """For each claim that may fail, what rules out a fault of ours."""
    exact = "The exact model agrees with 40-digit arithmetic to six digits, as the project's tests show."
    engine = "The engine equals a plain NumPy BOA bit for bit in the project's tests."
    likely = page.tables["claims"].query("claim == 'B5' and role == 'context'")
    gap = (likely["estimate"] - likely["paper"].astype(float)).abs().max()
    return dict.fromkeys(("B1", "B2", "B3", "B6", "B10"), exact) | {
        "B4": "The project's tests hold the frequencies to the exact model, and the decision to eq. 13.",
        "B5": f"{exact} On σ² = {_range(pd.Series(criteria.LIKELY_VARIANCES))} it gives all four of the "
        f"paper's exponents to about {gap:.3f}. So the authors probably computed what we do, but fitted it "
        "over a range with poles and small variances, where an exponent does not describe growth.",
        "B7": f"{engine} Every run that is counted converged to the optimum. Eq. 68 was derived for onemax.",
        "B8": f"{engine} {_cap_check(page, 'B8')}",
        "B9": f"{engine} Exponentially scaled fitness is compared exactly. {_cap_check(page, 'B9')}",
        "B11": f"{engine} The rows for truncation show what remains when selection makes no copies.",
    }


def _cap_check(page: Page, claim: str) -> str:
    problems = page.failed_rows().query("claim == @claim")["problem"]
    if problems.empty:
        return ""
    runs = page.tables["runs"].query("section == 'scalability' and algorithm == 'boa'")
    runs = runs[runs["problem"].isin(problems)]
    longest = (runs["generations"] / runs["n"])[runs["solved"]].max()
    return (
        f"The generation cap ended {(runs['stop_reason'] == 'max_generations').mean():.1%} of the runs, "
        f"and the longest success took {number(longest)} n generations. The claim is asymptotic, and the "
        f"table of exponents shows how the fit changes at the largest sizes. {_stop_check(page, claim)}"
    )


def _stop_check(page: Page, claim: str) -> str:
    failed = page.failed_rows().query("claim == @claim")["id"]
    claims = page.tables["claims"]
    verdicts = claims["verdict"][claims["id"].isin(failed + "-converged")].value_counts()
    if verdicts.empty:
        return ""
    outcome = listed(f"{count} {verdict}" for verdict, count in verdicts.items())
    return f"On runs that go on to convergence, the failing parts come out as {outcome}."
