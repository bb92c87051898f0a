"""Runs that have the same rules, and requests that take theirs from a run."""

import contextlib
import functools
from typing import Any, TypeVar

from sim.engine.options import rule_name
from sim.errors import AleaError, InvalidOptionError, Option
from sim.games import stored_game
from sim.store import Store
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder, listed_run_names, manifest_changed_at
from sim.tournament.plan import playable

Asked = TypeVar("Asked", bound=Any)  # a `PlayRequest` that is a `LikeRequest`


def runs_with_rules_of(manifest: Manifest, store: Store) -> list[RunFolder]:
    """At any table size. The one with most games comes first."""
    wanted, found = rules_in(manifest), []
    for name in listed_run_names(store):
        with contextlib.suppress(AleaError):
            folder = _folder(store, name, manifest_changed_at(store, name))
            if folder.manifest.game == manifest.game and rules_in(folder.manifest) == wanted:
                found.append(folder)
    return sorted(found, key=lambda folder: (folder.manifest.games, folder.manifest.created), reverse=True)


@functools.lru_cache(4096)
def _folder(store: Store, name: str, changed_at: int | None) -> RunFolder:
    return RunFolder(store, name)


def rules_in(manifest: Manifest) -> tuple[int, dict[str, Any]]:
    """A run that is older than an option had its default."""
    return manifest.rules_version, _defaults(manifest.game) | manifest.options


@functools.cache
def _defaults(game: str) -> dict[str, Any]:
    return stored_game(game).options().model_dump(mode="json")


def with_rules_of_its_run(request: Asked, store: Store) -> Asked:
    """What the request itself gives comes first."""
    if request.like is None:
        return request
    return with_rules_in(RunFolder.open(store, request.like).manifest, request)


def with_rules_in(manifest: Manifest, request: Asked) -> Asked:
    if manifest.game != request.game:
        cause = (
            f" gives the rules of {manifest.game}, not of {request.game}. Give another name, or that game."
        )
        raise InvalidOptionError(Option("like"), cause)
    options = playable(manifest)[1]
    given = {rule_name(name): value for name, value in request.rules.items()}
    rules = {name: getattr(options, name) for name in options.changed()} | given
    players = manifest.players if request.players is None else request.players
    mean_time = request.mean_time or manifest.mean_time
    return request.model_copy(update={"rules": rules, "players": players, "mean_time": mean_time})
