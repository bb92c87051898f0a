"""What a worker does: play a range of deals, and send back its file and its summary."""

import dataclasses
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

from sim.engine.outcomes import Games
from sim.players.bundle import Bundle
from sim.stats.counting import kernels, summarise
from sim.stats.summary import CONDUCT, EXAMPLES, Summary
from sim.store import shards
from sim.store.manifest import Manifest
from sim.tournament.arena import Arena
from sim.tournament.schedule import Schedule, schedule_of
from sim.tournament.watching import unpacked
from sim.tournament.workers import Shared


class Job(NamedTuple):
    manifest: Manifest
    bundles: Mapping[str, Shared[Bundle]]


class PlayedShard(NamedTuple):
    content: bytes
    summary: Summary
    seconds: float  # without the time to set up


# A worker keeps its bots' processes from one shard to the next, but never from one sitting to another.
_sittings: dict[str, tuple[Arena, Schedule]] = {}


def play_shard(sitting: str, job: Shared[Job], start: int, stop: int, lost: Mapping[int, int]) -> PlayedShard:
    if sitting not in _sittings:
        end_sitting()
        manifest, bundles = job.get()
        _sittings[sitting] = Arena(manifest, lambda version: bundles[version].get()), schedule_of(manifest)
        _sittings[sitting][0].prepare()
        kernels()
    arena, schedule = _sittings[sitting]
    started = time.perf_counter()
    games, notes = arena.play(schedule.seatings(start, stop), lost)
    return PlayedShard(shards.encode(games, notes), summary_of(games, notes), time.perf_counter() - started)


def end_sitting() -> None:
    while _sittings:
        _sittings.popitem()[1][0].pool.close()


def summary_of(games: Games, notes: dict[str, Any]) -> Summary:
    summary = summarise(games)
    return dataclasses.replace(
        summary,
        counts=pl.concat([summary.counts, unpacked(notes.get("tallies"))]),
        examples=pl.concat([summary.examples, pl.DataFrame(notes["examples"], EXAMPLES)]),
        conduct=pl.DataFrame(notes["conduct"], CONDUCT, orient="row"),
    )
