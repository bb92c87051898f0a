from types import SimpleNamespace

import pytest

from sim.estimate import Estimate
from sim.reports import seats
from sim.stats.grading import SEATS, Effect
from sim.stats.seating import GAP_LIMITS, SEAT_GAP


def verdict(better, worse, margin, games):
    def around(value):
        return Estimate(value, value - margin, value + margin, games, games)

    gap = Effect(SEATS, SEAT_GAP, (1, 0), around(better - worse), GAP_LIMITS, (around(better), around(worse)))
    results = SimpleNamespace(games_played=games)
    return seats.verdict_of(
        SimpleNamespace(seat_effects=[gap], bot=None, results=results, bots_keep_their_seats=False)
    )


@pytest.mark.parametrize(
    ("widest", "headline"),
    [
        ((0.501, 0.499, 0.0075, 70_000), "The seats are even to within 1 percentage point"),
        ((0.505, 0.495, 0.0201, 10_000), "The seats are even to within 3.1 percentage points"),
        ((0.67, 0.33, 0.9, 3), "3 games are too few to tell whether the seats are even"),
    ],
)
def test_without_a_clear_gap_it_says_how_much_the_games_rule_out(widest, headline):
    assert verdict(*widest).headline == headline


def test_a_clear_gap_says_whether_it_is_large_enough_to_matter():
    assert verdict(0.6, 0.4, 0.01, 500).headline == "Seat 1 wins more often than seat 0"
    assert verdict(0.51, 0.49, 0.01, 500).detail == (
        "Seat 1 wins 51.0% of the games and seat 0 wins 49.0%, a gap of 2.0 ± 1.0 percentage points. "
        "That gap is real, but too small to matter"
    )
