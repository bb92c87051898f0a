"""The doctor's checks of runs and sweeps."""

import contextlib
from collections.abc import Iterator
from functools import partial

from sim.errors import AleaError
from sim.games import game_names
from sim.phrases import counted
from sim.service.upkeep.problems import Problem
from sim.store import Store, files
from sim.store.manifest import Manifest
from sim.store.runs import MANIFEST, SUMMARY, RunFolder, put_back_manifest, run_names, spare_manifest
from sim.store.sweeps import SweepFolder, sweep_names
from sim.tournament.commands import command_for
from sim.tournament.stored_shards import StoredShards, read_stored_shards


def sweeps(store: Store) -> Iterator[Problem]:
    for name in sweep_names(store):
        try:
            SweepFolder(store, name)
        except AleaError as error:
            if store.has_sweep(name):
                yield Problem("sweep", store.sweep_path(name), str(error))


def runs(store: Store) -> Iterator[Problem]:
    """No lock is held while a run is read, because that would turn the service away from it."""
    for name in run_names(store):
        for check in (_manifest, _shards):
            problem = check(store, name)
            if problem and store.has_run(name):  # the service deletes runs that it has replaced
                yield problem


def _manifest(store: Store, name: str) -> Problem | None:
    path = store.run_path(name) / MANIFEST
    try:
        RunFolder(store, name)
    except files.DamagedError:
        message = f"{path} is {files.missing_or_damaged(path)}."
        if spare := spare_manifest(store, name) or _planned_by_sweep(store, name):
            mend = partial(put_back_manifest, store, name, spare)
            return Problem("run", path, message, mend, "It was rebuilt from a copy.")
        fix = "Restore it from a backup, or move the run's folder out of the store."
        return Problem("run", path, f"{message} The store has no copy of it. {fix}")
    except AleaError as error:
        return Problem("run", path, str(error))
    return None


def _planned_by_sweep(store: Store, name: str) -> Manifest | None:
    with contextlib.suppress(AleaError):
        sweep = SweepFolder(store, name.rpartition(".")[0])
        return {sweep.run_name(at): each.manifest for at, each in enumerate(sweep.record.variants)}.get(name)
    return None


def _shards(store: Store, name: str) -> Problem | None:
    try:
        folder = RunFolder(store, name)
    except AleaError:
        return None
    if folder.is_being_played() or folder.manifest.game not in game_names():
        return None
    stored = read_stored_shards(folder, thorough=True)
    if stored.damaged:
        lost = f"The run {name!r} has {counted(len(stored.damaged), 'damaged or missing shard')}."
        return Problem("run", folder.path, f"{lost} Play those games again: {command_for('resume', folder)}")
    if stored.shards and folder.read_checkpoint() is None and not folder.is_being_played():
        path, remedy = folder.path / SUMMARY, "It was calculated again from the shards."
        message = f"{path} is {files.missing_or_damaged(path)}."
        return Problem("run", path, message, partial(_save_summary, folder, stored), remedy)
    return None


def _save_summary(folder: RunFolder, stored: StoredShards) -> None:
    from sim.tournament.play.storing import RunWriter  # loads numba

    with folder.writing():
        if folder.read_checkpoint() is None:  # or a command has played it meanwhile
            RunWriter(folder, stored).save()
