import pytest

from sim.estimate import Estimate
from sim.reports import seats
from sim.stats.seating import SeatGap


def gap(better, worse, margin, games):
    size = better - worse
    return SeatGap(1, 0, Estimate(size, size - margin, size + margin, games, games), (better, worse))


@pytest.mark.parametrize(
    ("widest", "headline"),
    [
        (gap(0.501, 0.499, 0.0075, 70_000), "The seats are even to within 1 percentage point"),
        (gap(0.505, 0.495, 0.0201, 10_000), "The seats are even to within 3.1 percentage points"),
        (gap(0.67, 0.33, 0.9, 3), "3 games are too few to tell whether the seats are even"),
    ],
)
def test_without_a_clear_gap_it_says_how_much_the_games_rule_out(widest, headline):
    assert seats.even(widest).headline == headline


def test_a_clear_gap_says_whether_it_is_large_enough_to_matter():
    assert seats.uneven(gap(0.6, 0.4, 0.01, 500), False).headline == "Seat 1 wins more often than seat 0"
    assert str(seats.uneven(gap(0.51, 0.49, 0.01, 500), False)) == (
        "Seat 1 wins slightly more often than seat 0. "
        "It wins 51.0% of the games against 49.0%, a gap of 2.0 ± 1.0 percentage points (500 games)."
    )
