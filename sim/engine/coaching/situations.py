"""Kinds of decision that a player would recognise. docs/adding-a-game.md says how a game names its own."""

from typing import NamedTuple

import numpy as np

from sim.engine.game import Game


class Situation(NamedTuple):
    """Decisions of some kinds, perhaps only in one circumstance. Both are places in the game's lists."""

    kinds: tuple[int, ...]
    circumstance: int | None = None  # an even one is followed by its opposite


class Disagreements(NamedTuple):
    """Decisions at which the coach would have made another move, sorted by the game's `situations`."""

    kinds: np.ndarray
    circumstances: np.ndarray  # for each decision and each of the game's, whether it holds

    @classmethod
    def of(
        cls, game: Game, rows: np.ndarray, rules: np.ndarray, moves: np.ndarray, better: np.ndarray
    ) -> "Disagreements":
        own = game.module("situations")
        sides = [side for holds in own.circumstances(rows, rules[0]) for side in (holds, ~holds)]
        return cls(own.kinds(rows, moves, better), np.array(sides, bool).reshape(len(sides), len(rows)).T)

    def are_in(self, situation: Situation) -> np.ndarray:
        is_of_kind = np.isin(self.kinds, situation.kinds)
        if situation.circumstance is None:
            return is_of_kind
        return is_of_kind & self.circumstances[:, situation.circumstance]
