"""The balance lab's one standard of evidence: whether an effect is real, and whether it matters."""

from collections.abc import Hashable, Iterable
from enum import Enum, IntEnum
from statistics import NormalDist
from typing import NamedTuple

from sim.estimate import Estimate

LEVEL = 0.01
FEWEST_DEALS = 100  # below this, the far tails of an estimate are not Student's
SEATS, LUCK, CARDS, LENGTH, COMEBACKS, SKILL = TOPICS = (
    *("seats", "starting luck", "cards"),
    *("length", "comebacks", "skill"),
)


def z_for(intervals: int) -> float:
    """By Bonferroni's rule, so that all of them hold at once."""
    return NormalDist().inv_cdf(1 - LEVEL / 2 / max(1, intervals))


class Grade(IntEnum):
    NOT_MEASURED = 0
    FINE = 1
    TOO_FEW_GAMES = 2
    WORTH_A_LOOK = 3
    PROBLEM = 4


class Confirmation(Enum):
    CONFIRMED = "confirmed"
    DEPENDS = "depends on who plays"
    NOT_YET = "not yet confirmed"


class Limits(NamedTuple):
    """They rise where more is worse, and fall where less is."""

    fair: float  # an effect is real once its whole interval is beyond this
    notable: float  # players would notice it
    serious: float

    @property
    def sign(self) -> int:
        return 1 if self.serious > self.fair else -1

    def mirrored(self) -> "Limits":
        """For a ratio that is too low rather than too high."""
        return Limits(*(1 / limit for limit in self))


class Effect(NamedTuple):
    """One way in which a game may be unfair, in one direction."""

    topic: str
    kind: str
    which: Hashable  # with `kind` and `limits`, it names the same effect in another run
    size: Estimate
    limits: Limits
    rates: tuple[Estimate, ...] = ()  # those that `size` compares

    @property
    def key(self) -> Hashable:
        return self.kind, self.which, self.limits

    def _is_surely_beyond(self, limit: float) -> bool:
        sign = self.limits.sign
        return self.size.deals >= FEWEST_DEALS and self.size.times(sign).is_above(sign * limit)

    def _is_surely_short_of(self, limit: float) -> bool:
        sign = -self.limits.sign
        return self.size.deals >= FEWEST_DEALS and self.size.times(sign).is_above(sign * limit)

    @property
    def is_real(self) -> bool:
        return self._is_surely_beyond(self.limits.fair)

    @property
    def weight(self) -> float:
        """0 where it begins to matter, and 1 where it is serious."""
        return (self.size.value - self.limits.notable) / (self.limits.serious - self.limits.notable)

    @property
    def grade(self) -> Grade:
        if self.weight >= 1 and self._is_surely_beyond(self.limits.notable):
            return Grade.PROBLEM
        if self.weight >= 0 and self.is_real:
            return Grade.WORTH_A_LOOK
        return Grade.FINE if self._is_surely_short_of(self.limits.serious) else Grade.TOO_FEW_GAMES

    def in_other_hands(self, second: "Effect | None") -> Confirmation:
        """What the same effect, in another bot's games, says of this one."""
        if second is None:
            return Confirmation.NOT_YET
        halfway = (self.limits.fair + self.limits.notable) / 2
        if second.is_real and self.limits.sign * (second.size.value - halfway) >= 0:
            return Confirmation.CONFIRMED
        differs = second.size.deals >= FEWEST_DEALS and self.size.less(second.size).is_beyond(0, 0)
        if differs and second.weight < 0:
            return Confirmation.DEPENDS
        return Confirmation.NOT_YET


def worst_first(effects: Iterable[Effect]) -> list[Effect]:
    return sorted(effects, key=lambda effect: (-effect.grade, -effect.weight))
