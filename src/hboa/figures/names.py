"""What the plates of a sweep are called. Notebooks ask for them by these names."""

import hashlib
import re

KINDS = ("periods", "optimum", "scalability")
_FIRST_FIGURE = {"dec3": 4, "trap5": 7, "htrap": 10}


def paper_numbers(algorithm: str, problem: str) -> list[int]:
    """The numbers of a sweep's three figures in the 2005 paper, if it is there."""
    first = _FIRST_FIGURE.get(problem) if algorithm == "hboa" else None
    return [first, first + 1, first + 2] if first else []


def plate_names(algorithm: str, problem: str) -> list[str]:
    if numbers := paper_numbers(algorithm, problem):
        return [f"2005-figure-{number:02}" for number in numbers]
    slug = re.sub(r"[^a-z0-9]+", "-", problem.lower())[:40].strip("-")
    if slug != problem:  # two names may share a slug
        slug += "-" + hashlib.sha256(problem.encode()).hexdigest()[:6]
    return [f"{algorithm}-{slug}-{kind}" for kind in KINDS]
