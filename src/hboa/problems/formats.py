"""Readers for DIMACS CNF, old and new WCNF, max-cut edge lists and Ising spin glasses."""

import math
import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from pathlib import Path

import numpy as np

from hboa.checks import MAX_SIZE
from hboa.errors import InputError
from hboa.kernels.layout import pack
from hboa.problems.base import Problem
from hboa.problems.graph import Ising, MaxCut
from hboa.problems.maxsat import MaxSat
from hboa.problems.text import OPENERS, Text

_LARGEST = 2**63 - 1
_EXACT_DIGITS = 15  # any decimal this short survives a round trip through a float


def read(path: Path, format: str | None = None) -> Problem:
    if format is not None and str(format).lower() not in READERS:
        raise InputError(f"format: use {' or '.join(READERS)}, not {format!r}")
    text = Text(path)
    if not text.body.strip():
        raise InputError(f"{path}: the file holds no instance")
    if re.search("[,;]", "".join(text.first_lines(1)[0][1])):  # saved from a spreadsheet
        text.body = text.body.replace(";" if ";" in text.body else ",", " ")
    return READERS[(format or _detect(text)).lower()](text)


def _detect(text: Text) -> str:
    """A header decides, then the file's name, then the shape of the first lines."""
    path = text.path.with_suffix("") if text.path.suffix.lower() in OPENERS else text.path
    suffix = path.suffix.lower().lstrip(".")
    (line, first), *rest = text.first_lines(2) or [(1, [""])]
    if first[0] == "p":
        return "wcnf" if first[1:2] == ["wcnf"] else "cnf"
    if suffix in READERS:
        return suffix
    if first[0] == "h" or (len(first) > 2 and first[-1] == "0"):
        return "wcnf"
    if len(first) > 2 or not re.match(r"[-+.\d]", first[0]):
        text.fail(line, f"this opens no known format; the formats are {', '.join(READERS)}")
    return "ising" if len(first) == 1 or (rest and len(rest[0][1]) == 1) else "maxcut"


def _cnf(text: Text) -> Problem:
    header, words = text.take_line("its header")
    if words[:2] != ["p", "cnf"] or len(words) != 4:
        text.fail(header, "expected the header 'p cnf VARIABLES CLAUSES'")
    size, stated = _stated_counts(text, header, words)
    values, lines = _clause_numbers(text)
    if len(values) > 1 and not values[-2:].any() and (values == 0).sum() == stated + 1:
        values, lines = values[:-1], lines[:-1]  # some SATLIB files close with a lone 0
    ends = _clause_ends(text, values == 0, lines)
    text.check_count(lines[ends], stated, header, "clauses")
    literals = _literals(text, values, lines, values != 0, size)
    lengths = np.diff(ends, prepend=-1) - 1
    return MaxSat(text.path.name, size, literals, lengths, np.ones(stated, np.int64), np.zeros(stated, bool))


def _wcnf(text: Text) -> Problem:
    header, size, stated, top = 0, MAX_SIZE, 0, _LARGEST
    if text.body.lstrip().startswith("p"):
        header, words = text.take_line("its header")
        if words[:2] != ["p", "wcnf"] or len(words) not in (4, 5):
            text.fail(header, "expected the header 'p wcnf VARIABLES CLAUSES TOP', or none")
        size, stated = _stated_counts(text, header, words)
        if len(words) == 5:
            top = min(_LARGEST, text.count(header, words[4], "the weight of hard clauses", 1, 10**30))
    text.body, marked_hard = re.subn(r"\n[ \t]*h(?=\s)", f"\n{_LARGEST}", text.body)
    values, lines = _clause_numbers(text)
    opens_line, closes_line = np.diff(lines, prepend=0) > 0, np.diff(lines, append=-1) != 0
    is_end = (values == 0) & (closes_line | ~opens_line)  # a 0 that opens a clause is its weight
    if not header:
        text.refuse(closes_line & ~is_end, lines, "the clause does not end with 0")
    ends = _clause_ends(text, is_end, lines)
    lengths = np.diff(ends, prepend=-1) - 2
    firsts = ends - lengths - 1
    text.refuse(lengths < 0, lines[ends], "a clause must start with its weight")
    if header:
        text.check_count(lines[ends], stated, header, "clauses")
    weights = values[firsts]
    text.refuse(weights < 0, lines[firsts], "a clause must start with a weight of 0 or more")
    hard = weights >= top
    if sum(weights[~hard].tolist()) >= _LARGEST or (not header and hard.sum() > marked_hard):
        raise InputError(f"{text.path}: the soft clauses must weigh less than 2^63 - 1 in all")
    is_literal = ~is_end
    is_literal[firsts] = False
    literals = _literals(text, values, lines, is_literal, size)
    if not header and not len(literals):
        text.fail(text.last_line(), "the file ends before any variable")
    size = size if header else int(np.abs(literals).max())
    return MaxSat(text.path.name, size, literals, lengths, weights, hard)


def _stated_counts(text: Text, header: int, words: list[str]) -> tuple[int, int]:
    size = text.count(header, words[2], "the number of variables", 1, MAX_SIZE)
    return size, text.count(header, words[3], "the number of clauses")


def _clause_numbers(text: Text) -> tuple[np.ndarray, np.ndarray]:
    if trailer := re.search(r"\n[ \t]*%\s*0?\s*\Z", text.body):  # SATLIB's
        text.body = text.body[: trailer.start()]
    return text.numbers()


def _clause_ends(text: Text, is_end: np.ndarray, lines: np.ndarray) -> np.ndarray:
    text.refuse(~is_end[-1:], lines[-1:], "the file ends inside a clause, before its closing 0")
    return np.flatnonzero(is_end)


def _literals(text: Text, values: np.ndarray, lines: np.ndarray, chosen: np.ndarray, size: int) -> np.ndarray:
    outside = (values > size) | (values < -size) | (values == 0)
    text.refuse(outside & chosen, lines, f"the variables must be numbered from 1 to {size}")
    return values[chosen]


def _maxcut(text: Text) -> Problem:
    header, words = text.take_line("its header")
    if len(words) != 2:
        text.fail(header, "expected the header 'VERTICES EDGES'")
    size = text.count(header, words[0], "the number of vertices", 1, MAX_SIZE)
    stated = text.count(header, words[1], "the number of edges")
    ends, weights, scale, _ = _edges(text, header, stated, range(1, size + 1), "edges", "u v weight")
    return MaxCut(text.path.name, size, ends, weights, scale)


def _ising(text: Text) -> Problem:
    first_line, words = header, count = text.take_line("its header")
    has_ground_state = len(words) == 2 and re.fullmatch("[01]+", words[1])
    if has_ground_state:
        text.count(first_line, str(len(words[1])), "the number of spins", 1, MAX_SIZE)
        header, count = text.take_line("the number of couplings")
    if len(count) != 1:
        text.fail(header, "expected a line 'ENERGY BITS', and then a line with the number of couplings")
    stated = text.count(header, count[0], "the number of couplings", 1)
    spins = range(len(words[1]) if has_ground_state else MAX_SIZE)
    ends, weights, scale, lines = _edges(text, header, stated, spins, "couplings", "i j J")
    text.refuse(ends[:, 0] == ends[:, 1], lines, "a spin cannot be coupled to itself")
    glass = Ising(
        text.path.name, len(spins) if has_ground_state else int(ends.max()) + 1, ends, weights, scale
    )
    if has_ground_state:
        glass.optimum_key = tuple(glass.keys(pack([list(map(int, words[1]))]))[0].tolist())
        if not _rounds_to(glass.value(glass.optimum_key), words[0]):
            text.fail(
                first_line,
                f"these bits have the energy {glass.optimum}, not {words[0][:30]}; "
                "correct the file, or remove this line if the ground state is unknown",
            )
    return glass


def _rounds_to(value: float, word: str) -> bool:
    try:
        last_digit = float(Decimal(1).scaleb(int(Decimal(word).as_tuple().exponent)))
    except (InvalidOperation, ValueError, ArithmeticError):
        return False
    return math.isclose(
        value, float(word), rel_tol=1e-5 * (not isinstance(value, int)), abs_tol=last_digit / 2
    )


def _edges(
    text: Text, header: int, stated: int, labels: range, what: str, layout: str
) -> tuple[np.ndarray, np.ndarray, int, np.ndarray]:
    """Ends counted from 0, whole weights, the power of ten that made them whole, and each edge's line."""
    values, lines = text.numbers(decimals=True)
    firsts = np.flatnonzero(np.diff(lines, prepend=0))
    lines = lines[firsts]
    text.refuse(np.diff(firsts, append=len(values)) != 3, lines, f"expected three numbers, '{layout}'")
    text.check_count(lines, stated, header, what)
    ends, weights = values.reshape(-1, 3)[:, :2], values[2::3]
    outside = (ends < labels[0]) | (ends > labels[-1]) | (ends != np.floor(ends))
    text.refuse(outside.any(axis=1), lines, f"the ends must be numbered from {labels[0]} to {labels[-1]}")
    totals = np.abs(weights, dtype=float).cumsum()
    limit = 10**18 if weights.dtype == np.int64 else 10**_EXACT_DIGITS
    text.refuse(totals >= limit, lines, f"the weights must add up to less than {limit:.0e}")
    scale = 1
    if weights.dtype != np.int64:
        while (np.rint(weights * scale) / scale != weights).any() and totals[-1] * scale * 10 < limit:
            scale *= 10
        weights = np.rint(weights * scale)
    return ends.astype(np.int64) - labels[0], weights.astype(np.int64), scale, lines


READERS: dict[str, Callable[[Text], Problem]] = {
    "cnf": _cnf,
    "wcnf": _wcnf,
    "maxcut": _maxcut,
    "ising": _ising,
}
