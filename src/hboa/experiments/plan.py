"""What a study still lacks, grouped into jobs. The store alone says what is finished."""

import dataclasses
import json
import math
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.cell import Cell
from hboa.experiments.manifest import Manifest, describe
from hboa.experiments.store import Store
from hboa.experiments.study import Study

COMPILER_MB = 500  # beside what the cells need


@dataclass(frozen=True)
class Task:
    cell: Cell
    missing: list[int]

    @cached_property
    def seconds(self) -> float:
        return len(self.missing) * self.cell.kind.cost(self.cell)


@dataclass(frozen=True)
class Needs:
    """What a job asks of a cluster. Each retry asks for more."""

    seconds: float
    likely_bytes: int
    most_bytes: int

    def minutes(self, attempt: int) -> int:
        return math.ceil((5 + 3 * self.seconds / 60) * 3 ** (attempt - 1))

    def megabytes(self, attempt: int) -> int:
        arrays = min(self.likely_bytes * 4 ** (attempt - 1), self.most_bytes)
        return COMPILER_MB * attempt + math.ceil(arrays / 1e6)

    @staticmethod
    def of(tasks: list[Task]) -> "Needs":
        return Needs(
            sum(task.seconds for task in tasks),
            max(task.cell.kind.likely_memory(task.cell) for task in tasks),
            max(task.cell.kind.memory(task.cell) for task in tasks),
        )


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.store = Store(study.store)
        self.cells = study.cells()

    @cached_property
    def distinct(self) -> list[Task]:
        """Each cell once, with the most repeats that any section asks of it."""
        widest = {cell.address: cell for cell in sorted(self.cells, key=lambda cell: cell.repeats)}
        return [
            Task(cell, [repeat for repeat in range(cell.repeats) if not self.store.holds(cell, repeat)])
            for cell in widest.values()
        ]

    @cached_property
    def tasks(self) -> list[Task]:
        return [task for task in self.distinct if task.missing]

    def draft(self) -> Manifest:
        config = self.study.config.model_dump(mode="json")
        return Manifest(
            name=self.study.name, study=config, provenance={}, simulated_with=[], cost={}, cells=self.cells
        )

    def is_done(self) -> bool:
        """Whether every record is sound, and the manifest on disk lists just these cells."""
        try:
            written = Manifest.read(self.study.output)
        except InputError:
            return False
        bare = dataclasses.replace(written, provenance={}, simulated_with=[], cost={})
        return not self.tasks and bare == self.draft()

    def jobs(self, batch_seconds: float | None = None) -> list[list[Task]]:
        """One job per cell, dearest first, except that cheap cells share one, as each job starts numba."""
        if batch_seconds is None:
            batch_seconds = min(max(sum(task.seconds for task in self.tasks) / 200, 10), 600)
        jobs: list[list[Task]] = []
        room = -1.0
        for task in sorted(self.tasks, key=lambda task: -task.seconds):
            if task.seconds >= room:
                jobs.append([])
                room = batch_seconds
            jobs[-1].append(task)
            room -= task.seconds
        return jobs

    def write_order(self, path: Path, tasks: list[Task]) -> None:
        """All that a job needs to know, so that an edit of the study file cannot reach it."""
        order = {
            "store": os.path.relpath(self.store.folder.resolve(), path.parent.resolve()),
            "cells": [describe(task.cell, path.parent) for task in tasks],
            "needs": vars(Needs.of(tasks)),
        }
        path.write_text(json.dumps(order), encoding="ascii")
