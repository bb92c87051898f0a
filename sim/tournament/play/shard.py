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
from sim.tournament.play.arena import Arena
from sim.tournament.play.tallying import unpacked
from sim.tournament.play.timing import seconds_a_decision
from sim.tournament.schedule import Schedule, schedule_of
from sim.workers import progress
from sim.workers.opening import Shared


class ShardWork(NamedTuple):
    manifest: Manifest
    bundles: Mapping[str, Shared[Bundle]]


class PlayedShard(NamedTuple):
    content: bytes
    summary: Summary
    seconds: float  # without the time to set up
    starting_seconds: float  # the part of that in which bots' processes started


_ENGINE_SECONDS = 4e-7  # about what the engine and the tallies add to each decision

# A worker keeps its bots' processes from one shard to the next, but never from one sitting to another.
_sittings: dict[str, tuple[Arena, Schedule]] = {}


def play_shard(
    sitting: str, work: Shared[ShardWork], start: int, stop: int, lost: Mapping[int, int]
) -> PlayedShard:
    arena, schedule = _sitting(sitting, work)
    started, starting = time.perf_counter(), arena.pool.starting_seconds
    games, notes = arena.play(schedule.seatings(start, stop), lost, progress.report)
    content, summary = shards.encode(games, notes), summary_of(games, notes)
    return PlayedShard(
        content, summary, time.perf_counter() - started, arena.pool.starting_seconds - starting
    )


def time_bots(sitting: str, work: Shared[ShardWork], bots: list[int]) -> dict[int, float]:
    """The seconds that each bot is likely to take for a seat in a game."""
    arena, _ = _sitting(sitting, work)
    paces = seconds_a_decision(arena, bots)
    return {
        bot: (pace + _ENGINE_SECONDS) * arena.decisions_a_seat for bot, pace in zip(bots, paces, strict=True)
    }


def _sitting(name: str, work: Shared[ShardWork]) -> tuple[Arena, Schedule]:
    if name not in _sittings:
        end_sitting()
        manifest, bundles = work.get()
        _sittings[name] = Arena(manifest, lambda version: bundles[version].get()), schedule_of(manifest)
        _sittings[name][0].prepare()
        kernels()
    return _sittings[name]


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
