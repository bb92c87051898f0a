"""The runs of a store, at a glance."""

from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import AleaError
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder, run_names
from sim.tournament.results import Results

COMPLETE = "complete"


class Listed(NamedTuple):
    name: str
    manifest: Manifest | None  # None where it cannot be read
    games: int
    state: str

    def as_json(self) -> dict[str, Any]:
        facts = (
            self.manifest.model_dump(mode="json", include={"game", "players", "created"})
            if self.manifest
            else {}
        )
        return {
            "run": self.name,
            **facts,
            "games": self.games,
            "complete": self.state == COMPLETE,
            "state": self.state,
        }


def list_runs(store: Path) -> list[Listed]:
    """Newest first. One damaged run does not hide the others."""
    found = [_listed(store, name) for name in run_names(store)]
    return sorted(found, key=lambda run: -run.manifest.created.timestamp() if run.manifest else 0)


def _listed(store: Path, name: str) -> Listed:
    try:
        results = Results(RunFolder(store / "runs" / name))
    except AleaError as error:
        return Listed(name, None, 0, str(error))
    state = (
        COMPLETE if results.is_complete else f"{results.games_played * 100 // results.manifest.games}% played"
    )
    return Listed(
        name, results.manifest, results.games_played, "damaged" if results.holdings.damaged else state
    )
