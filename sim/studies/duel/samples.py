"""A duel's sample: the shortest block of deals in which both bots hold every seat equally often."""

import numpy as np

from sim.engine.outcomes import WHOLE_WIN, Games
from sim.tournament.schedule import Seatings, duel_cycle


class Sampling:
    """The two figures of a sample have means in the ratio `10^(elo/400)`, where Elo is that of a run."""

    def __init__(self, players: int) -> None:
        self._is_solo = players == 1
        self._cycle = duel_cycle(players)
        self.deals = self._cycle.length
        self.games = self._cycle.first_game(self.deals)
        block = self.seatings(0, 1)
        # For each bot and game. Counting wins per seat held evens out a table of two against one.
        self._copies = np.array([(block.bots == bot).sum(axis=1).clip(1) for bot in (0, 1)])
        self.most = 2.0 if self._is_solo else float((1 / self._copies[0]).sum())
        self.processes = int(np.bincount(block.deals).max()) * (1 if self._is_solo else -(-players // 2) * 2)

    def seatings(self, start: int, stop: int) -> Seatings:
        """Of these samples."""
        return self._cycle.seatings(start * self.deals, stop * self.deals)

    def figures(self, games: Games) -> tuple[np.ndarray, np.ndarray]:
        shares = _shares(games)
        a, b = ((shares * (games.bots == bot)).sum(axis=1).reshape(-1, self.games) for bot in (0, 1))
        if not self._is_solo:
            return (a / self._copies[0]).sum(axis=1), (b / self._copies[1]).sum(axis=1)
        # Against the house, Elo compares odds: p(1 - q) with q(1 - p). A win on one deal times the
        # rival's loss on the other has that mean, and in the difference the shared luck still cancels.
        a, b = a[:, 0::2], b[:, 1::2]
        return (a * (1 - b[:, ::-1])).sum(axis=1), (b * (1 - a[:, ::-1])).sum(axis=1)


def _shares(games: Games) -> np.ndarray:
    won = games.outcomes["winners"][:, None] >> np.arange(games.bots.shape[1]) & 1
    return won / won.sum(axis=1, keepdims=True).clip(1)


def with_wins_in(games: Games, bot: int, earlier: float) -> float:
    """Rounded to the parts that a win can be split into, so that the sum does not depend on the shards."""
    return round(WHOLE_WIN * (earlier + _shares(games)[games.bots == bot].sum())) / WHOLE_WIN
