"""Whole games in the engine, between networks and built-in bots."""

from typing import NamedTuple

import numpy as np

from sim.engine.faults import Fault
from sim.engine.outcomes import win_shares
from sim.engine.play import Fixtures, play_games
from sim.engine.policy import BATCH, Inline, Policy
from sim.engine.rng import BatchRng
from sim.games.chip_trick.game import GAME
from training.network import Network
from training.sights import sights_of


def chances_of(outputs: np.ndarray, sights: np.ndarray) -> np.ndarray:
    """For each sight, the chance of each legal move, in ascending order and padded with zeros."""
    scores = outputs[np.arange(len(sights))[:, None, None], sights["outputs"]].sum(axis=2)
    scores[np.arange(scores.shape[1]) >= sights["moves"][:, None]] = -np.inf
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


class NetworkPolicy:
    """Seats a network at the engine's table. A `greedy` one always makes its likeliest move."""

    def __init__(self, network: Network, rules: np.ndarray, greedy: bool = False) -> None:
        self._network, self._rules, self._greedy = network, rules, greedy
        self.rows = np.zeros(BATCH, GAME.row_dtype)
        self.keys, self.moves = np.zeros(BATCH, np.uint64), np.zeros(BATCH, np.int64)
        self._outputs = np.zeros((BATCH, network.layers[-1].shape[1]), np.float32)

    def decide(self, count: int) -> dict[int, Fault]:
        sights = sights_of(self.rows[:count], self._rules)
        self._network.fill(sights, np.arange(count), self._outputs)
        chances = chances_of(self._outputs, sights)
        draws = BatchRng._keyed(self.keys[:count]).random()
        drawn = np.minimum((chances.cumsum(axis=1) <= draws[:, None]).sum(axis=1), sights["moves"] - 1)
        places = chances.argmax(axis=1) if self._greedy else drawn
        ranks = (self.rows["legal"][:count, None] >> np.arange(13) & 1).cumsum(axis=1)
        self.moves[:count] = (ranks > places[:, None]).argmax(axis=1)
        return {}


class Share(NamedTuple):
    """A share of the wins, with half the width of its 95% interval over deals."""

    value: float
    margin: float
    games: int

    def __str__(self) -> str:
        return f"{self.value:.1%} ± {100 * self.margin:.1f} in {self.games:,} games"


def win_share(
    one: Policy | Inline, others: Policy | Inline, rules: np.ndarray, deals: int, seed: str
) -> Share:
    """`one` plays each deal from each seat, against copies of `others`."""
    players = int(rules["players"][0])
    games = np.arange(deals * players)
    seats = games % players
    fixtures = Fixtures(games, games // players, seats[:, None] == np.arange(players))
    outcomes = play_games(GAME, rules, seed, fixtures, [others, one]).outcomes
    if outcomes["fault"].any():
        raise RuntimeError("a bot forfeited a game, so the match says nothing about its play")
    by_deal = win_shares(outcomes["winners"], seats).reshape(deals, players).mean(axis=1)
    return Share(by_deal.mean(), 1.96 * by_deal.std(ddof=1) / deals**0.5, len(games))
