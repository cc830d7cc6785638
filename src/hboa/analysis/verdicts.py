"""The rules that turn an estimate into a verdict, and the rows of claims.csv."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from hboa.analysis.bootstrap import Estimate

REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE = VERDICTS = ("reproduced", "not reproduced", "inconclusive")
EXPONENT_SLACK = 0.1
WIDEST_EXPONENT_INTERVAL = 0.5
CARRIED_BY_INTERVAL = "The estimate alone would fail this rule, but its interval passes."
COLUMNS = (
    *("id", "paper", "estimate", "ci_low", "ci_high", "verdict", "claim", "statement", "quantity", "rule"),
    *("problem", "algorithm", "role", "basis", "note"),
)


@dataclass(frozen=True)
class Exponent:
    """The paper gives an exponent or a range of them. An O(.) bound has a `low` of minus infinity."""

    low: float
    high: float

    def verdict(self, low: float, high: float) -> str:
        if high - low > WIDEST_EXPONENT_INTERVAL:
            return INCONCLUSIVE
        meets = low - EXPONENT_SLACK <= self.high and high + EXPONENT_SLACK >= self.low
        return REPRODUCED if meets else NOT_REPRODUCED

    def __str__(self) -> str:
        target = f"{self.low:g} to {self.high:g}"
        if self.low == self.high:
            target = f"{self.high:g}"
        elif self.low == -math.inf:
            target = f"{self.high:g} or less"
        return f"the interval, widened by {EXPONENT_SLACK:g}, meets {target}"


@dataclass(frozen=True)
class Within:
    """A direction or a margin: the whole interval must lie strictly between `low` and `high`."""

    low: float = -math.inf
    high: float = math.inf

    def verdict(self, low: float, high: float) -> str:
        if self.low < low and high < self.high:
            return REPRODUCED
        return NOT_REPRODUCED if high < self.low or low > self.high else INCONCLUSIVE

    def __str__(self) -> str:
        if self.high == math.inf:
            return f"the whole interval lies above {self.low:g}"
        if self.low == -math.inf:
            return f"the whole interval lies below {self.high:g}"
        return f"the whole interval lies between {self.low:g} and {self.high:g}"


@dataclass(frozen=True)
class Criterion:
    """One measurable part of a claim. All of it is fixed before any result is seen."""

    claim: str  # such as S2
    statement: str  # the whole claim, in plain text
    quantity: str  # what is estimated
    paper: str  # the paper's value
    rule: Exponent | Within
    part: str = ""  # ends the id, where a claim has several parts

    def row(
        self,
        estimate: Estimate,
        problem: str = "",
        *,
        algorithm: str = "",
        role: str = "test",
        basis: str = "",
        note: str = "",
        withheld: bool = False,
    ) -> dict[str, object]:
        """A row of claims.csv. `basis` names the grid. Only a `role` of test counts for or against the paper.

        The other role, context, is for what the paper did not claim. A verdict is `withheld` when the grid
        cannot test the claim, however narrow the interval.
        """
        decidable = not (withheld or math.isnan(estimate.low) or math.isnan(estimate.high))
        verdict = self.rule.verdict(estimate.low, estimate.high) if decidable else INCONCLUSIVE
        if verdict == REPRODUCED and self.rule.verdict(estimate.value, estimate.value) != REPRODUCED:
            note = f"{CARRIED_BY_INTERVAL} {note}".strip()
        if decidable and verdict == INCONCLUSIVE:
            note = f"The interval is too wide to decide. {note}".strip()
        name = "-".join(filter(None, (self.claim, problem, self.part)))
        values = (name, self.paper, *estimate, verdict, self.claim, self.statement, self.quantity)
        return dict(
            zip(COLUMNS, (*values, str(self.rule), problem, algorithm, role, basis, note), strict=True)
        )


def tally(verdicts: Iterable[str]) -> str:
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])


def overall(verdicts: Iterable[str]) -> str:
    """A claim is reproduced if all of its rows are, and not reproduced if any row is not."""
    found = set(verdicts)
    if NOT_REPRODUCED in found:
        return NOT_REPRODUCED
    return REPRODUCED if found == {REPRODUCED} else INCONCLUSIVE
