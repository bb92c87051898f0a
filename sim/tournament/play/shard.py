"""What a worker does: play a range of deals, and send back what the command needs of them."""

import dataclasses
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

from sim.engine.outcomes import Games
from sim.stats.counting import summarise
from sim.stats.summary import CONDUCT, EXAMPLES, Summary
from sim.store import shards
from sim.tournament.play.sessions import ShardWork, lend_arena
from sim.tournament.play.tallying import unpacked
from sim.tournament.play.timing import seconds_a_decision
from sim.workers import progress
from sim.workers.opening import Shared

_ENGINE_SECONDS = 4e-7  # about what the engine and the tallies add to each decision


class PlayedShard(NamedTuple):
    summary: Summary  # with `games`, only its examples and conduct
    seconds: float  # without the time to set up
    starting_seconds: float  # the part of that in which bots' processes started
    file: bytes  # empty unless the work asks for it
    games: Games | None  # likewise
    moves: list[bytes]  # with `games`, of those that are tallied


def play_shard(
    session: str, shared: Shared[ShardWork], start: int, stop: int, lost: Mapping[int, int]
) -> PlayedShard:
    with lend_arena(session, shared) as (work, arena, schedule):
        started, starting = time.perf_counter(), arena.pool.starting_seconds
        games, notes = arena.play(schedule.seatings(start, stop), lost, progress.report)
        starting, wants_games = arena.pool.starting_seconds - starting, work.returns == "games"
        moves = arena.moves() if wants_games else []
    file = shards.encode(games, notes) if work.returns == "file" else b""
    counted = Summary.empty(games.bots.shape[1]) if wants_games else summarise(games, arena.game.lower_wins)
    summary = _with_notes(counted, notes)
    seconds = time.perf_counter() - started
    return PlayedShard(summary, seconds, starting, file, games if wants_games else None, moves)


def time_bots(session: str, shared: Shared[ShardWork], bots: list[int]) -> dict[int, float]:
    """The seconds that each bot is likely to take for a seat in a game."""
    with lend_arena(session, shared) as (_, arena, _):
        paces = zip(bots, seconds_a_decision(arena, bots), strict=True)
        return {bot: (pace + _ENGINE_SECONDS) * arena.decisions_a_seat for bot, pace in paces}


def summary_of(games: Games, notes: dict[str, Any], lower_wins: bool) -> Summary:
    return _with_notes(summarise(games, lower_wins), notes)


def _with_notes(summary: Summary, notes: dict[str, Any]) -> Summary:
    return dataclasses.replace(
        summary,
        counts=pl.concat([summary.counts, unpacked(notes.get("tallies"))]),
        examples=pl.concat([summary.examples, pl.DataFrame(notes["examples"], EXAMPLES)]),
        conduct=pl.DataFrame(notes["conduct"], CONDUCT, orient="row"),
    )
