"""The runs and sweeps of a store, at a glance."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sim.errors import AleaError, InvalidOptionError, unknown
from sim.store import Store
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder, listed_run_names, run_names
from sim.store.sweeps import SweepFolder, is_sweep, sweep_names
from sim.studies.sweep.results import COMPLETE, DAMAGED, SweepResults, VariantResults
from sim.tournament.results import Results


class Listed(NamedTuple):
    name: str
    manifest: Manifest | None  # None where it cannot be read; of a sweep, its first variant's
    games: int
    state: str
    kind: str = "run"
    sweep: str | None = None  # of which this run is a variant
    variants: Sequence[VariantResults] = ()

    def as_json(self) -> dict[str, Any]:
        is_run = self.kind == "run"
        fields = {"game", "players", "created"} if is_run else {"game", "created"}
        return {
            self.kind: self.name,
            **(self.manifest.model_dump(mode="json", include=fields) if self.manifest else {}),
            "games": self.games,
            "complete": self.state == COMPLETE,
            "state": self.state,
            **({"sweep": self.sweep} if is_run else {"runs": [each.run_name for each in self.variants]}),
        }


def newest_first(entries: Iterable[Listed]) -> list[Listed]:
    return sorted(entries, key=lambda entry: -entry.manifest.created.timestamp() if entry.manifest else 0)


def list_runs(store: Store, sweeps: Sequence[Listed] = ()) -> list[Listed]:
    """Newest first, each with its sweep among `sweeps`. One damaged run does not hide the others."""
    owners = {each.run_name: sweep.name for sweep in sweeps for each in sweep.variants if each.results}
    names = listed_run_names(store)
    return newest_first(_listed(store, name)._replace(sweep=owners.get(name)) for name in names)


def _listed(store: Store, name: str) -> Listed:
    try:
        results = Results(RunFolder(store, name))
    except AleaError as error:
        return Listed(name, None, 0, str(error))
    manifest, games = results.manifest, results.games_played
    state = COMPLETE if results.is_complete else f"{games * 100 // manifest.games}% played"
    return Listed(name, manifest, games, DAMAGED if results.stored_shards.damaged else state)


def list_sweeps(store: Store) -> list[Listed]:
    return newest_first(_listed_sweep(store, name) for name in sweep_names(store))


def _listed_sweep(store: Store, name: str) -> Listed:
    try:
        sweep = SweepResults(SweepFolder(store, name))
    except AleaError as error:
        return Listed(name, None, 0, str(error), "sweep")
    return Listed(name, sweep.first.manifest, sweep.games_played, sweep.state, "sweep", None, sweep.variants)


def open_stored(store: Store, name: str) -> RunFolder | SweepFolder:
    if is_sweep(store, name):
        return SweepFolder.open(store, name)
    if (sweeps := sweep_names(store)) and name not in (runs := run_names(store)):
        raise unknown("run or sweep", name, [*runs, *sweeps])
    return RunFolder.open(store, name)


def open_run_only(store: Store, name: str) -> RunFolder:
    if is_sweep(store, name):
        raise InvalidOptionError(
            f"{name!r} is a sweep. Name the run of one of its variants, such as '{name}.0'."
        )
    return RunFolder.open(store, name)
