import numpy as np
import pytest

from sim.games.dice216.tuning import pricing
from sim.games.dice216.tuning.pricing import Bounds, Pricer

FAIR = np.array([4, 6, 6, 8, 10, 12, 15, 20])
ONE_EACH, FREE = np.ones(8, int), np.zeros(8, bool)


def tuned(points, response=2.5, bounds=None, twins=None):
    """Against a table at which `FAIR` is even, and yields follow points to the power `response`."""
    rng, turns = np.random.default_rng(1), np.full(8, 20_000)
    twins = np.arange(8) if twins is None else twins
    pricer = Pricer(np.array(points), ONE_EACH, twins, bounds or Bounds(1, 40, FREE))
    for _ in range(8):
        claimed = (pricer.points / FAIR) ** response / pricer.points.clip(1)
        pricer.learn(rng.binomial(turns, claimed.clip(0, 1)), turns)
    return pricer.points.tolist()


@pytest.mark.parametrize("response", [1, 2.5, 5])
def test_points_settle_on_the_fair_ones_however_strongly_bots_chase_them(response):
    assert tuned([10] * 7 + [11], response) == FAIR.tolist()


def test_a_fair_deck_is_left_alone():
    assert tuned(FAIR) == FAIR.tolist()


def test_a_locked_card_keeps_its_points_and_a_lone_free_card_can_move():
    planted, first = [12, *FAIR[1:]], np.arange(8) == 0
    assert tuned(planted, bounds=Bounds(1, 11, first))[0] == 12
    assert tuned(planted, bounds=Bounds(1, 40, ~first)) == FAIR.tolist()


def test_a_range_holds_and_a_low_one_lowers_the_level_rather_than_flatten_the_deck():
    assert tuned(FAIR, bounds=Bounds(5, 16, FREE))[::7] == [5, 16]
    low = tuned(FAIR, bounds=Bounds(1, 6, FREE))
    assert (low == sorted(low), low[0] <= 3, low[-1]) == (True, True, 6)


def test_twins_get_one_price():
    points = tuned(FAIR, twins=np.array([0, 1, 2, 3, 3, 5, 6, 7]))
    assert points[3] == points[4] == 9


def test_95_percent_of_intervals_hold_the_true_unevenness():
    rng, turns, held = np.random.default_rng(1), np.full((20, 8), 100), []
    yields = np.array([0.8, 1.2] * 4)
    for _ in range(400):
        found = pricing.unevenness_by_batch(FAIR, ONE_EACH, rng.binomial(turns, yields / FAIR), turns)
        _, low, high, *_ = pricing.mean_of(found)
        held.append(low <= 0.2 <= high)
    assert 0.92 < np.mean(held) < 0.98
