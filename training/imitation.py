"""A network that plays like a slow bot, so that a response can be trained against it."""

import numpy as np

from sim.engine.outcomes import Games
from sim.engine.play import Fixtures, play_games
from sim.engine.policy import Inline
from sim.games.chip_trick.game import GAME
from sim.tournament.play.retracing import Decisions, retrace
from training.learning import shuffled_parts
from training.matches import NetworkPolicy, chances_of
from training.network import Network
from training.sights import sights_of

_PASSES, _RATE = 8, 3e-3


def _watch(bot: Inline, rival: Network, rules: np.ndarray, games: int, seed: str) -> Decisions:
    """The decisions of copies of `bot`, in games against one `rival`."""
    numbers, players = np.arange(games), int(rules["players"][0])
    is_rival = (numbers % players)[:, None] == np.arange(players)
    fixtures, every = Fixtures(numbers, numbers, is_rival), np.ones(games, bool)
    longest = GAME.options().most_moves(players)
    outcomes, _, logs = play_games(
        GAME, rules, seed, fixtures, [bot, NetworkPolicy(rival, rules)], logged=every, most_moves=longest
    )
    moves = [log[:count].tobytes() for log, count in zip(logs, outcomes["moves"], strict=True)]
    parts = retrace(GAME, rules, seed, Games(numbers, numbers, is_rival, outcomes), moves, ~is_rival)
    return Decisions.joined(parts)


def imitate(
    bot: Inline, start: Network, rules: np.ndarray, games: int, rng: np.random.Generator
) -> tuple[Network, float]:
    """Watch copies of `bot` play against `start`, and teach a copy of `start` their moves.

    Also returns how often its likeliest move is the bot's, in the twentieth of the moves that it never saw.
    """
    seen, made = _watch(bot, start, rules, games, f"imitation {rng.random()}")
    sights, mimic = sights_of(seen, rules), start.copy()
    places = np.bitwise_count(seen["legal"] & (1 << made["move"]) - 1)  # among the legal moves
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
