"""Plain words on which verdicts survive the changes of the sensitivity study."""

from collections.abc import Iterator

import pandas as pd

from hboa.analysis.names import problem_title, sweep_title, verbatim
from hboa.analysis.verdicts import NOT_REPRODUCED, REPRODUCED, tally
from hboa.analysis.words import counted, listed, measured
from hboa.report.page import Page

HOLDS, FAILS, DEPENDS, OPEN = KINDS = (
    "reproduced under every variant",
    "not reproduced, whatever the variant",
    "dependent on the settings",
    "left open by the sensitivity grid",
)


def kind_of(rows: pd.DataFrame) -> str:
    """How one claim's rows, under all variants, bear on it."""
    verdicts = _verdicts_by_part(rows).values()
    if {NOT_REPRODUCED} in verdicts:
        return FAILS
    if any({REPRODUCED, NOT_REPRODUCED} <= found for found in verdicts):
        return DEPENDS
    return HOLDS if all(found == {REPRODUCED} for found in verdicts) else OPEN


def _verdicts_by_part(rows: pd.DataFrame) -> dict[str, set[str]]:
    return {name: set(found) for name, found in rows.groupby("id", sort=False)["verdict"]}


def rows_of(page: Page) -> pd.DataFrame:
    """The study's verdicts under its variants, if it has any."""
    if page.config.get("sensitivity") is None:
        return pd.DataFrame(columns=["id", "claim", "role"])
    return page.tables_of("sensitivity")["sensitivity"].query("role == 'test'")


def headline(page: Page) -> str:
    rows = rows_of(page)
    if rows.empty:
        return ""
    kinds = {claim: kind_of(own) for claim, own in rows.groupby("claim")}
    groups = {kind: [claim for claim in kinds if kinds[claim] == kind] for kind in KINDS}
    found = [f"{_are(claims)} {kind}" for kind, claims in groups.items() if claims]
    variants = counted(rows["variant"].nunique(), "variant")
    return f"Across {variants} of the settings that the 2005 paper leaves open, {'; '.join(found)}."


def where_reproduced(rows: pd.DataFrame) -> str:
    """Under which variants each of these parts is reproduced. Parts that agree are named together."""
    parts: dict[str, list[str]] = {}
    for name, own in rows.groupby("id", sort=False):
        holds = own.loc[own["verdict"] == REPRODUCED, "variant"]
        where = (
            f"only under {listed(f'“{verbatim(name)}”' for name in holds)}"
            if len(holds)
            else "under no variant"
        )
        parts.setdefault("under every variant" if len(holds) == len(own) else where, []).append(name)
    return "; ".join(f"{_are(names)} reproduced {where}" for where, names in parts.items())


def _are(names: list[str]) -> str:
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'}"


def conclusions(page: Page) -> Iterator[str]:
    for claim, rows in rows_of(page).groupby("claim"):
        kind, verdicts = kind_of(rows), _verdicts_by_part(rows)
        if kind == HOLDS:
            finding = f"This is robust: it is {HOLDS}."
        elif kind == FAILS:
            failing = [name for name, found in verdicts.items() if found == {NOT_REPRODUCED}]
            finding = f"Its failure is robust: {_are(failing)} {FAILS}."
        elif kind == DEPENDS:
            flipping = [name for name, found in verdicts.items() if {REPRODUCED, NOT_REPRODUCED} <= found]
            finding = f"This depends on the settings: {where_reproduced(rows[rows['id'].isin(flipping)])}."
        else:
            finding = f"This grid leaves it open (over all parts and variants: {tally(rows['verdict'])})."
            if NOT_REPRODUCED not in set(rows["verdict"]):
                finding += " No variant contradicts it."
        if kind != HOLDS and (steady := [name for name, found in verdicts.items() if found == {REPRODUCED}]):
            finding += f" {_are(steady)} {HOLDS}."
        yield f"{claim}. {rows['statement'].iloc[0]}. {finding}"


def show_variants(page: Page) -> None:
    variants = page.config["sensitivity"]["variants"]
    rows = [
        (
            verbatim(name),
            verbatim(listed(f"{key} = {value}" for key, value in variants.get(name, {}).items()) or "none"),
        )
        for name in page.tables["sensitivity_optima"]["variant"].unique()
    ]
    page.table(pd.DataFrame(rows, columns=["Variant", "Changed settings"]), "The variants.")


def show_optima(page: Page) -> None:
    optima = page.tables["sensitivity_optima"]
    optima = optima[optima["n"] == optima.groupby(["algorithm", "problem"])["n"].transform("max")]
    alone = optima["algorithm"].nunique() == 1
    rows = [
        (
            problem_title(row.problem) if alone else sweep_title(row.algorithm, row.problem),
            row.n,
            verbatim(row.variant),
            *optimum_cells(row),
        )
        for _, own in optima.groupby(["algorithm", "problem"], sort=False)
        for _, row in own.iterrows()
    ]
    columns = ["Problem", "n", "Variant", "Best t_sb", "Speedup", "Slowdown"]
    page.table(
        pd.DataFrame(rows, columns=columns), f"The optimum at each problem's largest size. {OPTIMUM_KEY}"
    )


OPTIMUM_KEY = 'Brackets are 95% intervals, and "edge" marks a best t_sb that is the longest one measured.'


def optimum_cells(row: pd.Series) -> list[str]:
    """The best period, its speedup and its slowdown, as they stand in a table."""
    cells = [measured(row, name) for name in ("t_sb", "speedup", "slowdown")]
    return [cells[0] + " edge" * bool(row["at_edge"]), *cells[1:]]
