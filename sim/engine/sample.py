"""Observation rows from real games, for checking and timing bots."""

import numpy as np

from sim.engine import bits
from sim.engine.chance import below
from sim.engine.faults import Fault
from sim.engine.game import Game
from sim.engine.play import Fixtures, play_games
from sim.engine.policy import BATCH

_GAMES_TO_GIVE_UP = 200


class _Collector:
    """Plays at random, and keeps what it is shown."""

    def __init__(self, game: Game) -> None:
        self.rows = np.zeros(BATCH, game.row_dtype)
        self.keys, self.moves = np.zeros(BATCH, np.uint64), np.zeros(BATCH, np.int64)
        self.kept = bytearray()

    def decide(self, count: int) -> dict[int, Fault]:
        self.kept += self.rows[:count].tobytes()
        pairs = zip(self.rows["legal"][:count].tolist(), self.keys[:count].tolist(), strict=True)
        self.moves[:count] = [bits.nth(legal, below(key, bits.count(legal))) for legal, key in pairs]
        return {}


def sample_rows(game: Game, rules: np.ndarray, players: int, count: int, seed: str = "sample") -> np.ndarray:
    """`count` decisions from all stages of games between random players. No rows if all moves are forced."""
    collector, first, games = _Collector(game), 0, count // 50 + 1
    while len(collector.kept) < count * game.row_dtype.itemsize:
        numbers = np.arange(first, first + games)
        play_games(game, rules, seed, Fixtures(numbers, numbers, np.zeros((games, players))), [collector])
        first += games
        if first >= _GAMES_TO_GIVE_UP and not collector.kept:
            return np.zeros(0, game.row_dtype)
    rows = np.frombuffer(collector.kept, game.row_dtype)
    return rows[np.linspace(0, len(rows) - 1, count).astype(int)]


def decisions_a_seat(game: Game, rules: np.ndarray, players: int, games: int = 32) -> float:
    """How often a seat is asked in a game between random players."""
    numbers = np.arange(games)
    fixtures = Fixtures(numbers, numbers, np.zeros((games, players)))
    return int(play_games(game, rules, "sample", fixtures, [_Collector(game)]).decisions[0]) / games / players
