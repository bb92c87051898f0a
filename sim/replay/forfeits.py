"""A position whose winners allow for forfeits."""

from collections.abc import Iterable
from typing import Self

from sim.engine import bits
from sim.engine.loop import winners_after_forfeits
from sim.engine.position import Position


class WithForfeits(Position):
    def __init__(self, position: Position, forfeited: Iterable[int]) -> None:
        super().__init__(position.game, position.rules, position.copy().state)
        self._forfeited = sum(1 << seat for seat in forfeited)

    def copy(self) -> Self:
        return type(self)(Position(self.game, self.rules, self.state), bits.members(self._forfeited))

    @property
    def winners(self) -> tuple[int, ...]:
        won, lower_wins = sum(1 << seat for seat in super().winners), self.game.lower_wins
        return bits.members(
            winners_after_forfeits(won, self._forfeited, self.scores, self["seats"], lower_wins)
        )
