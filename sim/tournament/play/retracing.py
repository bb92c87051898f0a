"""Walks along the logged moves of games, and keeps the row of each decision."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sim.engine import bits
from sim.engine.chance import word
from sim.engine.game import MOST_SEATS, Game
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import address_of, clear_bytes, copy_bytes
from sim.engine.loop import key_for
from sim.engine.outcomes import Games
from sim.engine.play import secrets_of

PLACE = np.dtype(
    [
        ("game", np.int64),  # its place among the games that were walked
        ("seat", np.int64),
        ("decision", np.int64),  # which of that seat's, from 0
        ("earlier", np.int64),  # moves of the game, forced ones included
        ("move", np.int64),  # a random one where the bot faulted
        ("key", np.uint64),  # of its `rng`
    ]
)
_ROWS_AT_ONCE = 2**14


class Decisions(NamedTuple):
    rows: np.ndarray
    places: np.ndarray  # of `PLACE`

    @classmethod
    def joined(cls, parts: Iterable["Decisions"]) -> "Decisions":
        return cls(*(np.concatenate(each, dtype=each[0].dtype) for each in zip(*parts, strict=True)))


def retrace(
    game: Game, rules: np.ndarray, seed: str, games: Games, logs: Sequence[bytes], wanted: np.ndarray
) -> Iterator[Decisions]:
    """In the order of play, some games at a time. `wanted` is true or false for each game and seat.

    A seat's fault is its last decision.
    """
    starts = np.cumsum([0, *map(len, logs)], dtype=np.int64)
    room = _ROWS_AT_ONCE + int(np.diff(starts).max(initial=0))
    seats, outcomes = wanted.shape[1], games.outcomes
    asked = np.where(outcomes["fault"] > 0, outcomes["fault_at"] + 1, np.iinfo(np.int32).max)
    walk = functools.partial(
        retracing_kernel(game),
        *(np.zeros(1, game.state_dtype), np.zeros(MOST_SEATS, np.int64), rules, secrets_of(seed)),
        *(np.array(each, np.int64, order="C") for each in (games.numbers, games.deals)),
        np.ascontiguousarray(asked[:, :seats] * wanted, np.int64),
        *(np.frombuffer(bytearray().join(logs), np.int8), starts),
    )
    walked = 0
    while walked < len(logs):
        rows, places = np.empty(room, game.row_dtype), np.empty(room, PLACE)
        walked, count = walk(walked, rows, places)
        yield Decisions(rows[:count], places[:count])


@functools.cache
def retracing_kernel(game: Game) -> Callable[..., tuple[int, int]]:
    start, apply, row_size = game.start, game.apply, game.row_dtype.itemsize

    def walk(
        states: np.ndarray,
        decided: np.ndarray,
        all_rules: np.ndarray,
        secrets: np.ndarray,
        numbers: np.ndarray,
        deals: np.ndarray,
        most_kept: np.ndarray,  # decisions, for each game and seat
        logs: np.ndarray,
        starts: np.ndarray,
        first: int,
        rows: np.ndarray,
        places: np.ndarray,
    ) -> tuple[int, int]:
        """Returns the first game for which there was no room, and the number of rows."""
        state, rules, count = states[0], all_rules[0], 0
        for index in range(first, len(deals)):
            moves = starts[index + 1] - starts[index]
            if count + moves > len(rows):
                return index, count
            clear_bytes(address_of(state), row_size)
            clear_bytes(decided.ctypes.data, 8 * MOST_SEATS)
            start(state, rules, key_for(secrets[0], deals[index]))
            for earlier in range(moves):
                seat, move = bits.natural(state.seat), logs[starts[index] + earlier] + 0
                if state.legal & (state.legal - 1) and decided[seat] < most_kept[index, seat]:
                    copy_bytes(address_of(rows[count]), address_of(state), row_size)
                    place = places[count]
                    place.game, place.seat, place.decision = index, seat, decided[seat]
                    place.earlier, place.move = earlier, move
                    decided[seat] += 1
                    place.key = word(key_for(secrets[1 + seat], numbers[index]), decided[seat])
                    count += 1
                apply(state, rules, move)
        return len(deals), count

    array, words = machine_code.array, machine_code.array(np.int64)
    return machine_code.kernel(
        walk,
        *(array(game.state_dtype), words, array(game.rules_dtype), array(np.uint64, 2), words, words),
        *(array(np.int64, 2), array(np.int8), words, words.dtype, array(game.row_dtype), array(PLACE)),
        tag=game.stamp,
    )
