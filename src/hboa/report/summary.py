"""The opening section: the verdicts, and the grid that they rest on."""

import pandas as pd

from hboa.analysis import sporadic_claims as paper
from hboa.analysis.names import ALGORITHMS, PROBLEMS, problem_title, sweep_title, verbatim
from hboa.analysis.verdicts import CARRIED_BY_INTERVAL, VERDICTS, overall, tally
from hboa.analysis.words import counted, listed, span, with_interval
from hboa.report import findings, robustness
from hboa.report.page import Page

PAPERS = {"S": "Sporadic model building in hBOA (2005)", "B": "The scalability of BOA (2001)"}


def show_verdicts(page: Page) -> None:
    claims = page.tables["claims"]
    claims = [_summarised(rows) for _, rows in claims[claims["role"] == "test"].groupby("claim", sort=False)]
    if not claims:
        page.heading("Findings", level=2)
        nothing = "This study has none of the papers' experiments, so it gives no verdict on them."
        page.show("lead", robustness.headline(page) or nothing)
        page.bullets(findings.headlines(page))
        return
    page.heading("Verdicts", level=2)
    counts = {verdict: sum(claim["verdict"] == verdict for claim in claims) for verdict in VERDICTS}
    outcome = listed(
        f"{count} {'is' if count == 1 else 'are'} {name}" for name, count in counts.items() if count
    )
    page.show("lead", f"Of the {counted(len(claims), 'claim')} that this study covers, {outcome}.")
    page.text(" ".join(filter(None, [_coverage(page), _changed_settings(page), robustness.headline(page)])))
    for letter, title in PAPERS.items():
        if own := [claim for claim in claims if claim["id"].startswith(letter)]:
            page.show("verdicts", title, sorted(own, key=lambda claim: int(claim["id"][1:])))
    page.text(
        "Each id leads to the claim's parts, with the rule for each and the grid or exact model behind it."
    )


def _summarised(rows: pd.DataFrame) -> dict[str, str]:
    """A claim's verdict, with a count of its parts if they differ, and its estimates."""
    first, measured = rows.iloc[0], rows.dropna(subset="estimate")
    detail = [f"Of {len(rows)} parts: {tally(rows['verdict'])}."] * (rows["verdict"].nunique() > 1)
    detail += [_estimates(own) for _, own in measured.groupby("quantity", sort=False)]
    if len(carried := rows["id"][rows["note"].str.contains(CARRIED_BY_INTERVAL, regex=False)]):
        detail.append(f"The estimate alone would fail in {listed(carried)}.")
    verdict = overall(rows["verdict"])
    return {
        "id": first["claim"],
        "statement": first["statement"],
        "verdict": verdict,
        "detail": " ".join(detail),
    }


def _estimates(rows: pd.DataFrame) -> str:
    """Of one quantity. Each is named by its problem, and by the words of its id that tell it apart."""
    endings = [row.id.partition(row.problem or row.claim)[2].split("-") for row in rows.itertuples()]
    shared = set.intersection(*map(set, endings))
    values = []
    for row, ending in zip(rows.itertuples(), endings, strict=True):
        apart = [f"({ALGORITHMS.get(word, word)})" for word in ending if word not in shared]
        found = with_interval(row.estimate, row.ci_low, row.ci_high)
        values.append(" ".join([PROBLEMS.get(row.problem, row.problem), *apart, found]).strip())
    quantity = rows["quantity"].iloc[0]
    return f"{quantity[0].upper()}{quantity[1:]}: {'; '.join(values)}."


def _coverage(page: Page) -> str:
    """How much of the 2005 paper's grid the study ran."""
    cells = page.tables["cells"].query("section == 'sporadic' and algorithm == 'hboa'")
    cells = cells[cells["problem"].isin(list(PROBLEMS))]
    if cells.empty:
        return ""
    wanted = {
        (name, n, t) for name, sizes in paper.PAPER_SIZES.items() for n in sizes for t in paper.PAPER_T_SB
    }
    ran = wanted & set(cells[["problem", "n", "t_sb"]].itertuples(index=False, name=None))
    fewest = cells["bisections"].min()
    if ran == wanted and fewest >= paper.PAPER_BISECTIONS:
        grid = f"{len(ran)} cells of {fewest} bisections each"
        return f"The verdicts on the 2005 paper rest on its whole grid: {grid}."
    return (
        f"The verdicts on the 2005 paper rest on a reduced grid, and may differ on the whole one: {len(ran)} "
        f"of its {len(wanted)} cells, up to n = {cells['n'].max()}, with {counted(fewest, 'bisection')} a "
        f"cell where the paper has {paper.PAPER_BISECTIONS}."
    )


def _changed_settings(page: Page) -> str:
    changed = []
    for name in ("sporadic", "scalability", "sensitivity"):
        section = page.config.get(name) or {}
        scopes = {name: section} | {f"{name}.{key}": section.get(key) or {} for key in ALGORITHMS}
        for scope, values in scopes.items():
            changed += [
                f"{key} = {value} in {scope}" for key, value in (values.get("settings") or {}).items()
            ]
    return f"The study changes these default settings: {verbatim(listed(changed))}." if changed else ""


def show_grid(page: Page) -> None:
    cells, rows = page.tables["cells"], []
    for (section, algorithm, problem), own in cells.groupby(["section", "algorithm", "problem"], sort=False):
        variants = own["variant"].nunique()
        where = section + f", {variants} variants" * (variants > 1)
        grid = (span(own[name]) for name in ("n", "t_sb", "bisections"))
        rows.append((where, sweep_title(algorithm, problem), *grid))
    columns = ["Section", "Experiment", "n", "t_sb", "Bisections a cell"]
    page.table(pd.DataFrame(rows, columns=columns), "The grid of bisections that this study ran.")
    if not cells.empty:
        page.bullets(_unsolved(cells[cells["solved"] < cells["bisections"]]))


def _unsolved(cells: pd.DataFrame) -> list[str]:
    lines = []
    for (section, algorithm, variant, problem), own in cells.groupby(
        ["section", "algorithm", "variant", "problem"]
    ):
        places = "; ".join(f"n = {n} with t_sb = {span(rows['t_sb'])}" for n, rows in own.groupby("n"))
        where = f"{section}, {verbatim(variant)}" if section == "sensitivity" else section
        failed = (own["bisections"] - own["solved"]).sum()
        lines.append(
            f"No allowed population let {ALGORITHMS[algorithm]} solve {problem_title(problem)} in {failed} "
            f"of {counted(own['bisections'].sum(), 'bisection')} at {places} ({where}). These cells have no "
            "means, and are left out of the figures and fits. A larger max_population may solve them."
        )
    return lines
