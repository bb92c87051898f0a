"""Plays a batch of games between policies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.game import Game
from sim.engine.in_play import Fixtures, InPlay, OnFault, Seated, secrets_of
from sim.engine.policy import BATCH, Inline, Policy

__all__ = ["Fixtures", "OnFault", "Played", "play_games", "secrets_of"]

_GAMES_A_CLASS_BOT, _MOST_BYTES = 1024, 2**26  # in play; each game costs that bot an instance


class Played(NamedTuple):
    outcomes: np.ndarray  # of `OUTCOME`
    decisions: np.ndarray  # how often each policy was asked
    logs: np.ndarray  # the moves of the games that were logged; `outcomes["moves"]` says how many


def play_games(
    game: Game,
    rules: np.ndarray,
    seed: str,
    fixtures: Fixtures,
    policies: Sequence[Policy | Inline],
    *,
    on_fault: OnFault | None = None,
    logged: np.ndarray | None = None,
    most_moves: int = 0,
) -> Played:
    """Each outcome depends only on the seed, the rules, its fixture and its bots.

    `logged` says for each game whether to log its moves, which takes the options' `most_moves`. So
    does a class bot.
    """
    seated = Seated(game, fixtures.policies.shape[1], policies, most_moves)
    slots = max(1, min(len(fixtures.numbers), _games_in_play(seated)))
    in_play = InPlay(seated, rules, seed, fixtures, slots, on_fault)
    chosen = np.flatnonzero([] if logged is None else logged)
    logs = np.zeros((len(chosen), most_moves), np.int8)
    in_play.log_addresses[chosen] = logs.ctypes.data + most_moves * np.arange(len(chosen))
    in_play.play(np.zeros(slots, np.int64), upcoming=0)
    return Played(in_play.outcomes, in_play.desks["asked"].copy(), logs)


def _games_in_play(seated: Seated) -> int:
    """Enough that each message is worth its cost, and no more, since they crowd the processor's cache."""
    queues = len(seated.asked)
    if seated.classes:
        return min(BATCH, _GAMES_A_CLASS_BOT * queues, _MOST_BYTES // seated.slot_bytes)
    return min(BATCH, 2048 * (queues + 1)) if queues else 1
