"""A bot whose moves in one situation are replaced by the coach's."""

import numpy as np

from sim.engine.coaching.situations import Disagreements, Situation
from sim.engine.faults import Fault
from sim.engine.game import Game
from sim.engine.jit.decisions import decide_rows
from sim.engine.policy import BATCH, Inline, Policy


def moves_of(bot: Inline, rows: np.ndarray, rules: np.ndarray, keys: np.ndarray) -> np.ndarray:
    moves = np.zeros(len(rows), np.int64)
    decide_rows(bot.address, rows, rules, np.ascontiguousarray(keys, np.uint64), moves)
    return moves


class Coached:
    """The bot is always asked, so it keeps its memory and its faults.

    The coach gets the bot's own random numbers, so a copy of the coach never differs from it.
    """

    def __init__(
        self, bot: Policy | Inline, coach: Inline, situation: Situation, game: Game, rules: np.ndarray
    ) -> None:
        self._bot = _InBatches(bot, game, rules) if isinstance(bot, Inline) else bot
        self._coach, self._situation, self._game, self._rules = coach, situation, game, rules
        self.rows, self.keys, self.moves = self._bot.rows, self._bot.keys, self._bot.moves
        self.memory = getattr(bot, "memory", None)

    def decide(self, count: int) -> dict[int, Fault]:
        faults = self._bot.decide(count)
        rows, moves = self.rows[:count], self.moves[:count]
        better = moves_of(self._coach, rows, self._rules, self.keys[:count])
        is_legal = rows["legal"].astype(np.uint64) >> moves.view(np.uint64) & np.uint64(1) == 1
        own = np.where(is_legal, moves, better)
        is_coached = Disagreements.of(self._game, rows, self._rules, own, better).are_in(self._situation)
        np.copyto(moves, better, where=is_coached & is_legal)
        return faults


class _InBatches:
    def __init__(self, bot: Inline, game: Game, rules: np.ndarray) -> None:
        self._bot, self._rules = bot, rules
        self.rows = np.zeros(BATCH, game.row_dtype)
        self.keys, self.moves = np.zeros(BATCH, np.uint64), np.zeros(BATCH, np.int64)

    def decide(self, count: int) -> dict[int, Fault]:
        self.moves[:count] = moves_of(self._bot, self.rows[:count], self._rules, self.keys[:count])
        return {}
