"""Weighs a move or a position by playing on from it, in many states that agree with what the mover knew."""

import functools
from collections.abc import Callable

import numpy as np
from numba import types

from sim.engine import bits
from sim.engine.chance import word
from sim.engine.game import Game
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import address_of, call_decision, clear_bytes, copy_bytes
from sim.engine.policy import Inline

_BOT_CHOOSES = -1


def win_shares(
    game: Game, row: np.ndarray, rules: np.ndarray, move: int, bot: Inline, keys: np.ndarray
) -> np.ndarray:
    """For each key, the mover's share of the win after `move`, with `bot` playing on in every seat.

    A key fixes the hidden chips or cards and all later luck, so two moves can be compared key by key.
    """
    return shares_by_seat(game, row, rules, bot, keys, move)[:, row["seat"].item()]


def shares_by_seat(
    game: Game, row: np.ndarray, rules: np.ndarray, bot: Inline, keys: np.ndarray, move: int = _BOT_CHOOSES
) -> np.ndarray:
    """For each key, every seat's share of the win. Without `move`, `bot` makes the first move too."""
    shares, scratch = np.zeros((len(keys), row["seats"].item())), np.zeros(1, game.state_dtype)
    keys = np.ascontiguousarray(keys, np.uint64)
    _kernel(game)(row.ctypes.data, rules, move, bot.address, keys, scratch, shares)
    return shares


@functools.cache
def _kernel(game: Game) -> Callable[..., None]:
    imagine, apply, winners, rounds = game.imagine, game.apply, game.winners, game.rounds
    row_size, state_size = game.row_dtype.itemsize, game.state_dtype.itemsize

    def roll_out(
        row: int,
        all_rules: np.ndarray,
        first_move: int,
        bot: int,
        keys: np.ndarray,
        scratch: np.ndarray,
        shares: np.ndarray,
    ) -> None:
        state, rules = scratch[0], all_rules[0]
        for index in range(len(keys)):
            clear_bytes(address_of(state), state_size)
            copy_bytes(address_of(state), row, row_size)
            imagine(state, rules, word(keys[index], 0))
            move, place = first_move, 1
            if move == _BOT_CHOOSES:
                move = bits.lowest(state.legal)
                if state.legal & (state.legal - 1):
                    move = call_decision(bot, address_of(state), address_of(rules), word(keys[index], place))
            while state.legal:
                if np.uint64(move) > 62 or not bits.has(state.legal, move):
                    raise ValueError("an illegal move in a roll-out")
                apply(state, rules, move)
                # The bot's chance starts anew with each round, so lines that meet again stay together.
                place = max(place + 1, rounds(state) << 32)
                move = bits.lowest(state.legal)
                if state.legal & (state.legal - 1):
                    move = call_decision(bot, address_of(state), address_of(rules), word(keys[index], place))
            won = winners(state, rules)
            for seat in range(shares.shape[1]):
                shares[index, seat] = bits.has(won, seat) / bits.count(won)

    number, array = types.int64, machine_code.array
    arguments = (number, array(game.rules_dtype), number, number, array(np.uint64), array(game.state_dtype))
    return machine_code.kernel(roll_out, *arguments, array(np.float64, 2), tag=game.stamp)
