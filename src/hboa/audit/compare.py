"""Two folders of results, compared on what they share."""

from collections.abc import Iterator
from typing import Any

from hboa.analysis.derive import MACHINE_DEPENDENT
from hboa.audit.outputs import differences, stored_tables
from hboa.audit.records import Examination, Held


class Comparison:
    """Records pair up by what they are, whichever code, study or machine made them."""

    def __init__(self, first: Examination, second: Examination) -> None:
        self.sides = first, second
        self.records = [_by_identity(side) for side in self.sides]
        self.shared = [identity for identity in self.records[0] if identity in self.records[1]]
        self.tables = self._comparable_tables()

    def _comparable_tables(self) -> list[str]:
        """Other grids give other fits, so only the tables of one and the same study must agree."""
        grids = [
            [(c.section, c.labels, c.repeats, c.seed, c.parameters) for c in s.cells] for s in self.sides
        ]
        if grids[0] != grids[1] or not all(side.is_whole for side in self.sides):
            return []
        first, second = (stored_tables(side.folder.folder).keys() for side in self.sides)
        return sorted((first & second) - {*MACHINE_DEPENDENT, "bisections"})  # which names fingerprints

    def faults(self) -> Iterator[str]:
        for side in self.sides:
            faults = side.all_faults() if side.folder.is_finished else side.faults
            yield from (f"{side.folder.folder}: {fault}" for fault in faults)
        if not self.shared:
            yield "they share no record: that takes the same seed, problem, size, settings and number of runs"
        for identity in self.shared:
            for one in self.records[0][identity]:
                for other in self.records[1][identity]:
                    if one.record.result != other.record.result:
                        yield f"{one} differs: {_first_difference(one.record.result, other.record.result)}"
        first, second = (stored_tables(side.folder.folder) for side in self.sides)
        for name in self.tables:
            source = f"{self.sides[1].folder.folder} has"
            yield from differences(name, first[name].read_bytes(), second[name].read_bytes(), source)


def _by_identity(examination: Examination) -> dict[tuple[str, ...], list[Held]]:
    """Two sections that were simulated by different code each have their own copy of a shared record."""
    found: dict[tuple[str, ...], list[Held]] = {}
    for address, held in examination.sound.items():
        experiment, _, *rest = address.split("/")
        found.setdefault((experiment, *rest), []).append(held)
    return found


def _first_difference(one: Any, other: Any, path: str = "result") -> str:
    parts = []
    if isinstance(one, dict) and isinstance(other, dict):
        parts = [(one.get(key), other.get(key), f"{path}.{key}") for key in one | other]
    elif isinstance(one, list) and isinstance(other, list):
        parts = [(*pair, f"{path}[{i}]") for i, pair in enumerate(zip(one, other, strict=False))]
    for first, second, place in parts:
        if first != second:
            return _first_difference(first, second, place)
    return f"{path} is {one!r:.60} in the first and {other!r:.60} in the second"
