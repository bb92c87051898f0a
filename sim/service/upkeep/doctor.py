"""Checks the machine and a store, and mends what it can without losing anything."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sim.errors import AleaError, StoreError
from sim.service.contests.record import all_contests
from sim.service.db import database
from sim.service.upkeep import bots, disk, machine, runs
from sim.service.upkeep.problems import Kind, Problem
from sim.store import Store, files, locks
from sim.store.registry import version_folders
from sim.store.runs import run_names
from sim.store.sweeps import sweep_names


def _records(store: Store) -> Iterable[Problem]:
    try:
        database.check(store)
        with database.reading(store) as records:
            all_contests(records)
    except StoreError as error:
        yield Problem("database", store.database, str(error))


_Check = tuple[Kind, Callable[[Store], Iterable[Problem]]]
_OF_MACHINE: list[_Check] = [
    ("confinement", machine.confinement),
    ("cache", machine.cache),
    ("locks", disk.locking),
    ("space", disk.space),
]
# In this order, each check can use what the ones before it have mended.
_OF_STORE: list[_Check] = [
    ("permissions", disk.permissions),
    ("database", _records),
    ("sweep", runs.sweeps),
    ("run", runs.runs),
    ("index", bots.index),
    ("bot", bots.copies),
    ("leftover", disk.leftovers),
]


class Examination(NamedTuple):
    problems: list[Problem]
    has_store: bool
    is_served: bool
    bot_versions: int
    runs: int
    sweeps: int

    @property
    def is_sound(self) -> bool:
        return all(problem.is_mended for problem in self.problems)


def examine(store: Store, mending: bool, on_check: Callable[[Kind], None]) -> Examination:
    has_store, problems = store.exists(), []
    for kind, check in _OF_MACHINE + (_OF_STORE if has_store else []):
        on_check(kind)
        try:
            for problem in check(store):
                problems.append(_mended(problem) if mending else problem)
        except (AleaError, OSError) as error:  # the other checks may still say why
            problems.append(Problem(kind, None, f"The check {kind!r} could not be finished: {error}"))
    counts = len(version_folders(store)), len(run_names(store)), len(sweep_names(store))
    return Examination(problems, has_store, locks.is_held(store.service_lock("serve")), *counts)


def _mended(problem: Problem) -> Problem:
    if not (problem.mend and problem.path):
        return problem
    try:
        with files.writing_to(problem.path):
            problem.mend()
    except AleaError as error:
        return problem._replace(message=f"{problem.message} It could not be mended. {error}", mend=None)
    return problem._replace(message=f"{problem.message} {problem.remedy}", is_mended=True)
