"""How some candidates did on the same deals. A candidate is a value for each parameter that is tuned."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from sim.estimate import Estimate
from sim.parameters import Values
from sim.stats.gains import PairedWins

# Plays the candidates on so many deals, none of which it has played before.
Compare: TypeAlias = Callable[[Sequence[Values], int], PairedWins]


class Standings(NamedTuple):
    candidates: list[Values]
    wins: PairedWins

    def share(self, candidate: Values) -> float:
        return float(self.wins.shares[self.candidates.index(candidate)])

    def gain(self, candidate: Values, over: Values, comparisons: int = 1) -> Estimate:
        if candidate == over:
            return Estimate(0.0, 0.0, 0.0)
        return self.wins.gain(self.candidates.index(candidate), self.candidates.index(over), comparisons)


def distinct(candidates: Sequence[Values]) -> list[Values]:
    return [each for place, each in enumerate(candidates) if each not in candidates[:place]]


def standings_of(candidates: Sequence[Values], games: int, compare: Compare) -> Standings:
    """Equal candidates play once, so that the others get more of the games."""
    playing = distinct(candidates)
    return Standings(playing, compare(playing, games // len(playing)))
