"""Plays games, and tallies the moves of a sample of their deals for the balance lab."""

import base64
import io
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl

from sim.engine.chance import words
from sim.engine.faults import Fault
from sim.engine.game import Game
from sim.engine.outcomes import Games
from sim.engine.play import Fixtures, OnFault, Played, play_games
from sim.engine.policy import Inline, Policy
from sim.engine.watch import watch_games
from sim.stats.summary import COUNTS, summed_counts
from sim.store.manifest import Manifest

_LOG_BYTES = 32 * 2**20


def is_watched(deals: np.ndarray, first: int) -> np.ndarray:
    """The `first` deals, then half as many in each doubling of the run.

    They are picked by a hash, since every n-th deal could fall in step with the line-ups.
    """
    if not first:
        return np.zeros(len(deals), bool)
    doublings = np.frexp(deals // first)[1].astype(np.uint64)
    return words(deals.astype(np.uint64), 0) & ((np.uint64(1) << doublings) - np.uint64(1)) == 0


class Watcher:
    def __init__(self, manifest: Manifest, game: Game, rules: np.ndarray, most_moves: int) -> None:
        self._game, self._rules, self._most_moves = game, rules, most_moves
        self._seed, self._first = manifest.seed, manifest.watched_deals

    def play(
        self, fixtures: Fixtures, bots: np.ndarray, policies: Sequence[Policy | Inline], on_fault: OnFault
    ) -> tuple[np.ndarray, np.ndarray, pl.DataFrame]:
        """The outcomes, how often each policy was asked, and the tallies."""
        watched, outcomes, decisions, tallies = is_watched(fixtures.deals, self._first), [], [], []
        for part in self._parts(fixtures.deals, watched):
            played = play_games(
                self._game,
                self._rules,
                self._seed,
                Fixtures(*(column[part] for column in fixtures)),
                policies,
                on_fault=partial(_shifted, on_fault, part.start),
                logged=watched[part],
                most_moves=self._most_moves,
            )
            outcomes.append(played.outcomes)
            decisions.append(played.decisions)
            games = Games(fixtures.numbers[part], fixtures.deals[part], bots[part], played.outcomes)
            tallies += self._tallies(games, np.flatnonzero(watched[part]), played)
        whole = outcomes[0] if len(outcomes) == 1 else np.concatenate(outcomes)
        return whole, np.sum(decisions, axis=0), summed_counts([pl.DataFrame(schema=COUNTS), *tallies])

    def _parts(self, deals: np.ndarray, watched: np.ndarray) -> Iterator[slice]:
        """Whole deals, whose logs fit in a bounded space."""
        most = max(1, _LOG_BYTES // self._most_moves)
        cuts = np.searchsorted(deals, deals[np.flatnonzero(watched)[most::most]])
        edges = sorted({0, *cuts.tolist(), len(deals)})
        return map(slice, edges, edges[1:])

    def _tallies(self, games: Games, logged: np.ndarray, played: Played) -> list[pl.DataFrame]:
        """Without deals in which a seat forfeited: its random moves are nobody's play."""
        deals, logs = games.deals[logged], played.logs
        if len(spoilt := deals[games.outcomes["fault"][logged].any(axis=1)]):
            is_sound = ~np.isin(deals, spoilt)
            logged, logs = logged[is_sound], logs[is_sound]
        if not len(logged):
            return []
        sample = Games(*(column[logged] for column in games))
        return [pl.DataFrame(watch_games(self._game, self._rules, self._seed, sample, logs), COUNTS)]


def _shifted(on_fault: OnFault, first: int, game: int, seat: int, fault: Fault) -> None:
    on_fault(first + game, seat, fault)


def packed(tallies: pl.DataFrame) -> str:
    """For a shard's notes, which are JSON."""
    file = io.BytesIO()
    tallies.write_parquet(file, statistics=False)
    return base64.b64encode(file.getvalue()).decode()


def unpacked(text: str | None) -> pl.DataFrame:
    return pl.read_parquet(base64.b64decode(text)) if text else pl.DataFrame(schema=COUNTS)
