"""Plays games, and tallies the moves of a sample of their deals for the balance lab."""

import base64
import io
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from sim.engine.chance import words
from sim.engine.faults import Fault
from sim.engine.game import Game
from sim.engine.outcomes import Games
from sim.engine.play import Fixtures, OnFault, play_games
from sim.engine.policy import Inline, Policy
from sim.engine.tallies.recount import recount_games
from sim.stats.summary import COUNTS, LOST_LEAD, most_telling, summed_counts
from sim.store.manifest import Manifest

_MANY_BOTS = 16
_LOG_BYTES = 64 * 2**20


def is_tallied(deals: np.ndarray, first: int) -> np.ndarray:
    """The `first` deals, then half as many in each doubling of the run.

    They are picked by a hash, since every n-th deal could fall in step with the line-ups.
    """
    if not first:
        return np.zeros(len(deals), bool)
    doublings = np.frexp(deals // first)[1].astype(np.uint64)
    return words(deals.astype(np.uint64), 0) & ((np.uint64(1) << doublings) - np.uint64(1)) == 0


class Tallier:
    """Of one shard, whose games may be played in any order. It fills in their outcomes."""

    def __init__(
        self, manifest: Manifest, game: Game, rules: np.ndarray, most_moves: int, games: Games
    ) -> None:
        self._game, self._rules, self._most_moves, self._seed = game, rules, most_moves, manifest.seed
        self._games, self._tallied = games, is_tallied(games.deals, manifest.watched_deals)
        self._logs: list[np.ndarray] = []  # the tallied games' moves, one game after another
        self._log_start = np.zeros(len(games.deals), np.int64)

    def play(
        self, places: np.ndarray, desks: np.ndarray, policies: Sequence[Policy | Inline], on_fault: OnFault
    ) -> np.ndarray:
        """Play the games at these places of the shard. Returns how often each policy was asked."""
        decisions = np.zeros(len(policies), np.int64)
        for part in self._parts(self._tallied[places]):
            own = places[part]
            is_range = own[-1] - own[0] == len(own) - 1  # a slice needs no copies
            at = slice(own[0], own[-1] + 1) if is_range else own
            played = play_games(
                self._game,
                self._rules,
                self._seed,
                Fixtures(self._games.numbers[at], self._games.deals[at], desks[part]),
                policies,
                on_fault=partial(_in_shard, on_fault, own),
                logged=self._tallied[at],
                most_moves=self._most_moves,
            )
            _as_bytes(self._games.outcomes)[at] = _as_bytes(played.outcomes)
            decisions += played.decisions
            self._keep_logs(own[self._tallied[at]], played.logs)
        return decisions

    def _parts(self, tallied: np.ndarray) -> list[slice]:
        """Games whose logs, each with room for the longest game, fit in a bounded space."""
        logged = np.flatnonzero(tallied)
        count = max(1, math.ceil(len(logged) / max(1, _LOG_BYTES // self._most_moves)))
        cuts = [int(logged[len(logged) * part // count]) for part in range(1, count)]
        return list(map(slice, [0, *cuts], [*cuts, len(tallied)]))

    def _keep_logs(self, places: np.ndarray, logs: np.ndarray) -> None:
        if len(places):
            moves = self._games.outcomes["moves"][places]
            self._log_start[places] = sum(map(len, self._logs)) + np.cumsum(moves, dtype=np.int64) - moves
            self._logs.append(logs[:, : moves.max()][np.arange(moves.max(), dtype=np.int32) < moves[:, None]])

    def moves(self) -> list[bytes]:
        """Of each tallied game."""
        logs, at = b"".join(map(bytes, self._logs)), np.flatnonzero(self._tallied)
        starts, lengths = self._log_start[at].tolist(), self._games.outcomes["moves"][at].tolist()
        return [logs[start : start + length] for start, length in zip(starts, lengths, strict=True)]

    def recount(self) -> tuple[pl.DataFrame, list[dict[str, Any]]]:
        """The tallies, and examples of lost leads.

        Without deals in which a seat forfeited: its random moves are nobody's play.
        """
        games, logged = self._games, np.flatnonzero(self._tallied)
        deals = games.deals[logged]
        logged = logged[~np.isin(deals, deals[games.outcomes["fault"][logged].any(axis=1)])]
        if not len(logged):
            return pl.DataFrame(schema=COUNTS), []
        if games.bots.max() >= _MANY_BOTS:  # their cells would not fit in the cache, so sort by line-up
            firsts = np.searchsorted(games.deals, games.deals[logged])
            logged = logged[np.lexsort(np.sort(games.bots[firsts]).T)]
        sample, logs = Games(*(column.take(logged, axis=0) for column in games)), np.concatenate(self._logs)
        starts = self._log_start[logged]
        found, leads = recount_games(self._game, self._rules, self._seed, sample, logs, starts)
        return summed_counts([pl.DataFrame(found, COUNTS)]), _lost_leads(sample, leads, self._game.lower_wins)


def _lost_leads(games: Games, leads: np.ndarray, lower_wins: bool) -> list[dict[str, Any]]:
    rows, seats = np.nonzero(leads["lead"])
    scores = games.outcomes["score"][rows, : games.bots.shape[1]].astype(np.int64)
    merits = -scores if lower_wins else scores
    columns = {
        "bot": games.bots[rows, seats],
        "game": games.numbers[rows],
        "seat": seats,
        "margin": merits.max(axis=1) - merits[np.arange(len(rows)), seats],
        **{name: leads[name][rows, seats] for name in leads.dtype.names or ()},
    }
    return most_telling(pl.DataFrame(columns).with_columns(reason=pl.lit(LOST_LEAD))).to_dicts()


def _as_bytes(records: np.ndarray) -> np.ndarray:
    """NumPy copies records field by field, ten times slower."""
    return records.view(f"V{records.itemsize}")


def _in_shard(on_fault: OnFault, places: np.ndarray, game: int, seat: int, fault: Fault) -> None:
    on_fault(int(places[game]), seat, fault)


def packed(tallies: pl.DataFrame) -> str:
    """For a shard's notes, which are JSON."""
    file = io.BytesIO()
    tallies.write_parquet(file, statistics=False)
    return base64.b64encode(file.getvalue()).decode()


def unpacked(text: str | None) -> pl.DataFrame:
    return pl.read_parquet(base64.b64decode(text)) if text else pl.DataFrame(schema=COUNTS)
