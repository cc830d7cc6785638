"""Ask and tell: the budget, the best solution and the history around a race of populations."""

import difflib
import inspect
import json
import math
import os
import secrets
import zlib
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hboa.checks import checked_number
from hboa.engine.settings import FIELDS, preset
from hboa.errors import InputError
from hboa.kernels.layout import Keys, Rows, pack, unpack
from hboa.kernels.ordering import find_best
from hboa.optimizer import checkpoint
from hboa.optimizer.interrupts import HeldInterrupts
from hboa.optimizer.race import CLIMBER_SETTINGS, Race
from hboa.optimizer.result import Result
from hboa.problems.base import Key, Problem
from hboa.problems.function import FunctionProblem, listed
from hboa.problems.load import load
from hboa.problems.values import to_keys

# An open-ended race ends when it has spent this many times the evaluations that its best solution took.
_PATIENCE, _PATIENCE_WITH_TARGET = 10, 200
_LEAST_EVALUATIONS_PER_BIT = 200
_PROGRESS = ("evaluations", "_best_key", "_best_row", "_best_at", "_told", "_told_count", "_history")


class Optimizer:
    """Alternate `ask` and `tell` until `stop_reason` is set. The arguments are those of `optimize`.

    For a function that you call yourself, give only its number of bits: `Optimizer(60, seed=1)`.
    """

    def __init__(
        self,
        objective: Any = None,
        size: int | None = None,
        *,
        minimize: bool | None = None,
        vectorized: bool = False,
        target: float | None = None,
        max_evaluations: int | None = None,
        population: int | None = None,
        hill_climber: bool | None = None,
        algorithm: str = "hboa",
        seed: int | None = None,
        threads: int = 1,
        format: str | None = None,
        shuffle: int | None = None,
        **settings: Any,
    ) -> None:
        if objective is None or isinstance(objective, Integral):
            objective, size = _told_by_the_user, size if objective is None else int(objective)
        described: dict[str, Any] = {"vectorized": vectorized, "format": format, "shuffle": shuffle}
        self.problem: Problem = load(objective, size, minimize=minimize, **described)
        self.seed = secrets.randbits(32) if seed is None else checked_number("seed", seed, int, 0, 2**64 - 1)
        self.target, self.max_evaluations = _checked_limits(target, max_evaluations)
        if hill_climber not in (None, True, False):
            raise InputError(f"hill_climber: use True or False, not {hill_climber!r}")
        _check_names(settings)
        climbs = population is None if hill_climber is None else bool(hill_climber)
        if climbs and str(algorithm).lower() == "hboa":
            settings = CLIMBER_SETTINGS | settings
        limit = settings.pop("max_generations", None)
        self.settings = preset(algorithm, **settings)
        self.max_generations = None
        if limit is not None:  # for the whole run. A racing population keeps the preset's cap as well
            capped = preset(algorithm, max_generations=limit, **settings)
            self.max_generations = capped.generation_cap(self.problem.size)
            self.settings = self.settings if population is None else capped
        self._race = Race(self.problem.size, self.settings, self.seed, population, climbs, threads)
        self._recipe: dict[str, Any] = {
            "population": self._race.fixed_population,
            "hill_climber": climbs,
            "seed": self.seed,
        }
        self._recipe["algorithm"] = algorithm.lower()
        self.evaluations = 0
        self._best_key: Key = ()
        self._best_row = np.zeros(0, np.uint64)
        self._best_at = 0
        self._told: list[Keys] = []  # the part of the current batch that is known
        self._told_count = 0
        self._asked: Rows | None = None
        self._history: list[tuple[int, int, int, Key]] = []

    @property
    def generations(self) -> int:
        return self._race.generations

    @property
    def population(self) -> int:
        return self._race.current.population

    @property
    def best_fitness(self) -> float:
        return self.problem.value(self._best_key) if self._best_key else math.nan

    @property
    def best_solution(self) -> np.ndarray:
        """Empty until something has been evaluated."""
        return unpack(self._best_row, self.problem.size if self._best_key else 0).astype(np.int64)

    @property
    def solved(self) -> bool:
        if self.target is None:
            return self._is_optimal()
        return self.best_fitness <= self.target if self.problem.minimize else self.best_fitness >= self.target

    def _is_optimal(self) -> bool:
        optimum = self.problem.optimum_key or getattr(self.problem, "unbeatable_key", None)
        return optimum is not None and self._best_key >= optimum

    @property
    def stop_reason(self) -> str | None:
        """None while the run should go on. Raising `max_evaluations` or `target` lets it continue."""
        spent = self.max_evaluations is not None and self.evaluations >= self.max_evaluations
        if not self._best_key or (self._told and not spent):
            return None
        if self.settings.stop_at_optimum:
            if self.target is not None and self.solved:
                return "target"
            if self._is_optimal():
                return "optimum"
        if self._race.stop_reason:
            return self._race.stop_reason
        if self.max_generations is not None and self._race.has_run(self.max_generations):
            return "max_generations"
        if spent:
            return "max_evaluations"
        return "stalled" if self._has_stalled() else None

    def _has_stalled(self) -> bool:
        if self._race.fixed_population or self.max_evaluations or self.max_generations:
            return False
        has_goal = self.target is not None or self.problem.optimum_key is not None
        effort = max(self._best_at, _LEAST_EVALUATIONS_PER_BIT * self.problem.size)
        return self.evaluations >= effort * (_PATIENCE_WITH_TARGET if has_goal else _PATIENCE)

    def ask(self) -> np.ndarray:
        """The solutions to evaluate next, one to a row. They stay the same until `tell`."""
        if reason := self.stop_reason:
            raise InputError(f"the run has stopped ({reason}); check stop_reason before you ask")
        with HeldInterrupts():
            self._asked = self.next_rows()
        return unpack(self._asked, self.problem.size).astype(np.int64)

    def tell(self, values: ArrayLike, values_after_solutions: ArrayLike | None = None, /) -> None:
        """`tell(values)` or `tell(solutions, values)`: a value for each row of the last `ask`, in order."""
        if self._asked is None:
            raise InputError("ask before you tell, and tell once for each ask")
        if values_after_solutions is not None:
            if not np.array_equal(values, unpack(self._asked, self.problem.size)):
                raise InputError("tell takes the solutions of the last ask, unchanged and in their order")
            values = values_after_solutions
        numbers = listed(values, len(self._asked))
        if isinstance(self.problem, FunctionProblem):
            keys = to_keys(numbers, self.problem.minimize)
        else:
            keys = self.problem.keys(self._asked)
            if numbers != [self.problem.value(key) for key in keys.tolist()]:
                raise InputError(f"these are not the values of {self.problem.name}; use Optimizer(size)")
        with HeldInterrupts():
            self.accept(self._asked, keys)

    def next_rows(self) -> Rows:
        """`ask` for packed rows, which are not copied."""
        rows, start = self._race.ask(), self._told_count
        if self.max_evaluations is None:
            return rows[start:]
        return rows[start : start + self.max_evaluations - self.evaluations]

    def keys_of(self, rows: Rows) -> Keys:
        """A kernel problem's keys for the first of `next_rows`, from their flipped bits where it can."""
        climb, part = self._race.climb, slice(self._told_count, self._told_count + len(rows))
        if climb and hasattr(self.problem, "keys_after_flips"):
            return self.problem.keys_after_flips(rows, climb.bits[part], climb.keys[part])
        return self.problem.keys(rows)

    def accept(self, rows: Rows, keys: Keys) -> bool:
        """`tell` for the keys of the first of `next_rows`. Returns whether a generation has ended."""
        best = find_best(keys)
        if (key := tuple(keys[best].tolist())) > self._best_key:
            self._best_key, self._best_row = key, rows[best].copy()
            self._best_at = self.evaluations + best + 1
        self.evaluations += len(keys)
        self._asked = None
        self._told.append(keys)
        self._told_count += len(keys)
        if self._told_count < len(self._race.ask()):
            return False
        ended = self._race.tell(keys if len(self._told) == 1 else np.concatenate(self._told))
        if ended or self._best_at > self.evaluations - self._told_count:
            self._history.append(self._moment())
        self._told, self._told_count = [], 0
        return ended

    def _moment(self) -> tuple[int, int, int, Key]:
        return self.evaluations, self.generations, self.population, self._best_key

    def result(self, stop_reason: str | None = None) -> Result:
        """The run so far. Given a reason of yours, it is unfinished, and keeps this optimizer."""
        history = self._history
        if self.evaluations > (history[-1][0] if history else 0):
            history = [*history, self._moment()]
        shown = self._race.shown
        broken = getattr(self.problem, "broken_hard_clauses", None)
        return Result(
            best_solution=self.best_solution,
            best_fitness=self.best_fitness,
            solved=self.solved,
            broken_hard_clauses=broken(self._best_key) if broken and self._best_key else 0,
            generations=self.generations,
            evaluations=self.evaluations,
            stop_reason=stop_reason or self.stop_reason,
            population=shown.population,
            seed=self.seed,
            digest=shown.digest() if shown.generation >= 0 else None,
            edges=shown.edges(),
            optimizer=self if stop_reason else None,
            _history=[(*counts, self.problem.value(key)) for *counts, key in history],  # type: ignore[misc]
        )

    def run(self, **options: Any) -> Result:
        """Evaluate the objective until the run stops. The options are the named ones of `optimize`."""
        from hboa.optimizer.optimize import Driver

        return Driver(self, **options).run()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole state, but not the objective, to a file."""
        limits = {name: getattr(self, name) for name in ("target", "max_evaluations", "max_generations")}
        progress = {name: getattr(self, name) for name in _PROGRESS}
        state = {"identity": self._identity(), "limits": limits, "progress": progress}
        checkpoint.write(path, state | {"race": self._race.state()})

    @classmethod
    def load(cls, path: str | os.PathLike[str], objective: Any = None, **changes: Any) -> "Optimizer":
        """Continue a saved run. Give its objective again to use `run`, and any limit that should change."""
        state = checkpoint.read(path)
        saved = {name: value for name, value in state["identity"].items() if name != "problem"}
        optimizer = cls(objective, **saved | state["limits"] | changes)
        optimizer.restore(state, path)
        return optimizer

    def restore(self, state: dict[str, Any], path: str | os.PathLike[str]) -> None:
        for name, value in json.loads(json.dumps(self._identity())).items():
            if (saved := state["identity"][name]) != value:
                raise InputError(f"{path}: this run was saved with the {name} {saved}, not {value}")
        self._race.restore(state["race"])
        vars(self).update(state["progress"])
        self._best_key = tuple(self._best_key)
        self._history = [(spent, age, members, tuple(key)) for spent, age, members, key in self._history]

    def _identity(self) -> dict[str, Any]:
        """What a saved run must share with the optimizer that continues it."""
        problem = self.problem
        label = "a Python function"
        if not isinstance(problem, FunctionProblem):  # its keys mean nothing to another problem
            probe = np.random.RandomState(0).randint(2, size=(64, problem.size))
            label = f"{type(problem).__name__} {zlib.crc32(problem.keys(pack(probe)).tobytes()):08x}"
        settings = {name: value for name, value in vars(self.settings).items() if name != "max_generations"}
        return (
            {"problem": label, "size": problem.size, "minimize": problem.minimize} | self._recipe | settings
        )


def _told_by_the_user(solution: np.ndarray) -> float:
    raise InputError("this optimizer has no objective to run; give it one, or use ask and tell")


def _check_names(keywords: dict[str, Any]) -> None:
    names = [*inspect.signature(Optimizer).parameters, *(field.name for field in FIELDS)] if keywords else []
    for name in keywords.keys() - set(names):
        closest = difflib.get_close_matches(name, names, n=1)
        raise InputError(
            f"{name}: no such option; " + (f"use {closest[0]}" if closest else "see help(hboa.optimize)")
        )


def _checked_limits(target: Any, max_evaluations: Any) -> tuple[float | None, int | None]:
    if target is not None:
        target = checked_number(
            "target", target, int if isinstance(target, Integral) else float, -math.inf, math.inf
        )
    if isinstance(max_evaluations, float) and max_evaluations.is_integer():  # 1e6
        max_evaluations = int(max_evaluations)
    if max_evaluations is not None:
        max_evaluations = checked_number("max_evaluations", max_evaluations, int, 1, math.inf)
    return target, max_evaluations
