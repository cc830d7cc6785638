"""What problems and algorithms are called in prose."""

PROBLEMS = {"dec3": "dec-3", "trap5": "trap-5", "htrap": "hTrap"}  # those of the 2005 paper
ALGORITHMS = {"hboa": "hBOA", "boa": "BOA"}
OPEN, CLOSE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"


def verbatim(text: object) -> str:
    """A user's text between invisible marks, which tell the report not to typeset it."""
    return f"{OPEN}{unmarked(str(text))}{CLOSE}"


def unmarked(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")


def problem_title(problem: str) -> str:
    return PROBLEMS.get(problem) or verbatim(problem)


def sweep_title(algorithm: str, problem: str) -> str:
    return f"{ALGORITHMS[algorithm]} on {problem_title(problem)}"
