"""A network that plays like a slow bot, so that a response can be trained against it."""

import numpy as np

from sim.engine.faults import Fault
from sim.engine.jit.decisions import decide_rows
from sim.engine.play import Fixtures, play_games
from sim.engine.policy import BATCH, Inline
from sim.games.chip_trick.game import GAME
from training.learning import shuffled_parts
from training.matches import NetworkPolicy, chances_of
from training.network import Network
from training.sights import sights_of

_PASSES, _RATE = 8, 3e-3


class _Watched:
    """Asks a compiled bot, and keeps what it saw and the place of each answer among the legal moves."""

    def __init__(self, bot: Inline, rules: np.ndarray) -> None:
        self._bot, self._rules = bot, rules
        self.rows = np.zeros(BATCH, GAME.row_dtype)
        self.keys, self.moves = np.zeros(BATCH, np.uint64), np.zeros(BATCH, np.int64)
        self.sights: list[np.ndarray] = []
        self.places: list[np.ndarray] = []

    def decide(self, count: int) -> dict[int, Fault]:
        rows = self.rows[:count]
        decide_rows(self._bot.address, rows, self._rules, self.keys, self.moves)
        self.sights.append(sights_of(rows, self._rules))
        self.places.append(np.bitwise_count(rows["legal"] & (1 << self.moves[:count]) - 1))
        return {}


def imitate(
    bot: Inline, start: Network, rules: np.ndarray, games: int, rng: np.random.Generator
) -> tuple[Network, float]:
    """Watch copies of `bot` play against `start`, and teach a copy of `start` their moves.

    Also returns how often its likeliest move is the bot's, in the twentieth of the moves that it never saw.
    """
    watched, numbers, players = _Watched(bot, rules), np.arange(games), int(rules["players"][0])
    fixtures = Fixtures(numbers, numbers, (numbers % players)[:, None] == np.arange(players))
    play_games(GAME, rules, f"imitation {rng.random()}", fixtures, [watched, NetworkPolicy(start, rules)])
    sights = np.concatenate(watched.sights, dtype=watched.sights[0].dtype)
    places, mimic = np.concatenate(watched.places), start.copy()
    unseen, lessons = np.split(rng.permutation(len(sights)), [len(sights) // 20])
    for done in range(_PASSES):
        for picks in shuffled_parts(lessons, rng):
            outputs, rows = mimic.forward(sights, picks), np.arange(len(picks))
            errors = chances_of(outputs, sights[picks])
            errors[rows, places[picks]] -= 1
            outputs[:] = 0
            np.add.at(outputs, (rows[:, None, None], sights["outputs"][picks]), errors[:, :, None])
            mimic.backward(sights, picks, outputs)
            mimic.descend(_RATE * (1 - done / _PASSES))
    outputs = np.zeros((len(sights), mimic.layers[-1].shape[1]), np.float32)
    mimic.fill(sights, unseen, outputs)
    return mimic, float(np.mean(chances_of(outputs[unseen], sights[unseen]).argmax(axis=1) == places[unseen]))
