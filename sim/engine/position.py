"""One game, stepped from Python: for replays, people and tests. It runs the engine's own rules."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numba import types

from sim.engine import bits
from sim.engine.chance import secret, word
from sim.engine.game import Game
from sim.engine.jit import machine_code


class _Steps(NamedTuple):
    start: Callable[..., None]
    apply: Callable[..., None]
    result: Callable[..., tuple[int, int]]


@functools.cache
def _steps(game: Game) -> _Steps:
    start, apply, score, winners, rounds = game.start, game.apply, game.score, game.winners, game.rounds

    def start_one(state: np.ndarray, rules: np.ndarray, key: int) -> None:
        start(state[0], rules[0], key)

    def apply_one(state: np.ndarray, rules: np.ndarray, move: int) -> None:
        apply(state[0], rules[0], move)

    def result_of_one(state: np.ndarray, rules: np.ndarray, scores: np.ndarray) -> tuple[int, int]:
        for seat in range(len(scores)):
            scores[seat] = score(state[0], seat)
        return winners(state[0], rules[0]), rounds(state[0])

    records = machine_code.array(game.state_dtype), machine_code.array(game.rules_dtype)
    return _Steps(
        machine_code.kernel(start_one, *records, types.uint64, tag=game.stamp),
        machine_code.kernel(apply_one, *records, types.int64, tag=game.stamp),
        machine_code.kernel(result_of_one, *records, machine_code.array(np.int64), tag=game.stamp),
    )


def deal_key(seed: str, deal: int) -> int:
    first, second = secret(seed, "deals")
    return word(word(first, deal) ^ second, 0)


def stream_key(seed: str, game: int, seat: int) -> int:
    first, second = secret(seed, f"seat {seat}")
    return word(word(first, game) ^ second, 0)


def decision_key(seed: str, game: int, seat: int, earlier: int) -> int:
    """The key of a seat's `rng`, once it has made `earlier` decisions in that game of a run."""
    return word(stream_key(seed, game, seat), earlier + 1)


class Position:
    def __init__(self, game: Game, rules: np.ndarray, state: np.ndarray) -> None:
        self.game, self.rules, self.state = game, rules, state

    @classmethod
    def dealt(cls, game: Game, rules: np.ndarray, key: int) -> Self:
        state = np.zeros(1, game.state_dtype)
        _steps(game).start(state, rules, key)
        return cls(game, rules, state)

    def __getitem__(self, column: str) -> Any:
        return self.state[column][0].tolist()

    def copy(self) -> Self:
        return type(self)(self.game, self.rules, self.state.view(np.uint8).copy().view(self.state.dtype))

    @property
    def legal(self) -> tuple[int, ...]:
        """Empty once the game is over."""
        return bits.members(self["legal"])

    def play(self, move: int) -> None:
        if move not in self.legal:
            raise ValueError(f"{move!r} is not among the legal moves {self.legal}")
        _steps(self.game).apply(self.state, self.rules, int(move))

    def row(self) -> np.ndarray:
        """What the seat to move may know."""
        return self.state.view(np.uint8)[: self.game.row_dtype.itemsize].copy().view(self.game.row_dtype)

    def row_of(self, seat: int) -> np.ndarray:
        """What a player may know, whether or not it is to move."""
        row = self.row()
        if seat != self["seat"]:
            row["legal"] = 0
        row["seat"] = seat
        for own, of_all in self.game.secrets.items():
            row[own] = self.state[of_all][:, seat]
        return row

    def view(self) -> Any:
        return self.game.views(self.row(), self.rules)[0]

    def _result(self) -> tuple[tuple[int, ...], int, int]:
        scores = np.zeros(self["seats"], np.int64)
        winners, rounds = _steps(self.game).result(self.state, self.rules, scores)
        return tuple(scores.tolist()), winners, rounds

    @property
    def scores(self) -> tuple[int, ...]:
        return self._result()[0]

    @property
    def winners(self) -> tuple[int, ...]:
        """Of a game that is over."""
        return bits.members(self._result()[1])

    @property
    def round(self) -> int:
        """From 1."""
        return self._result()[2]
