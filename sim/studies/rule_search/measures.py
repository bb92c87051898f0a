"""What is measured of each set of rules."""

from sim.engine.outcomes import WHOLE_WIN
from sim.estimate import Estimate
from sim.stats import estimates, seating
from sim.stats.summary import Summary
from sim.stats.tallies import Tallies

SEAT_GAP, SOLO_WINS, HOUSE_WINS = "seat_gap", "solo_wins", "house_wins"
ROUNDS, SHARED_WINS, COMEBACKS, SKILL = "rounds", "shared_wins", "comebacks", "skill"
Measures = dict[str, Estimate]


def measures_of(summary: Summary, players: int, z: float = estimates.Z95) -> Measures:
    tallies = Tallies(summary.counts, z=z)
    seats = seating.seat_shares(tallies, players + 1)
    found: dict[str, Estimate | None] = {}
    if players == 1:
        found[SOLO_WINS] = seats.get(0)
    elif gaps := [effect.size for effect in seating.seat_effects(tallies, players)]:
        # If all the intervals hold, the widest gap lies between the highest of their ends.
        low, high = (max(gap[end] or 0 for gap in gaps) for end in (1, 2))
        found[SEAT_GAP] = gaps[0]._replace(low=max(0, low), high=high)
        found |= {HOUSE_WINS: seats.get(players), SHARED_WINS: tallies.share("shared")}
    found |= {ROUNDS: tallies.of(0).mean("rounds"), COMEBACKS: tallies.share("comeback")}
    return {name: estimate for name, estimate in found.items() if estimate}


def seat_wins(summary: Summary, players: int) -> list[Estimate]:
    return list(seating.seat_shares(Tallies(summary.counts), players).values())


def aimless_wins(summary: Summary) -> Estimate | None:
    """The win share of a run's second bot, which moves at random."""
    return Tallies(summary.counts, who=1).shares("win", WHOLE_WIN).get(0)
