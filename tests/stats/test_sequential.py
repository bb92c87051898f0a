import math
from collections import Counter

import numpy as np
import pytest

from sim.stats.sequential import DuelEstimate


def paired_deals(rng, lead, count, shared_luck=0.5, house=0.0):
    """Two games a deal, seats swapped. Some deals' luck decides both games for the same seat."""
    chance = 1 / (1 + 10 ** (-lead / 400))
    first = rng.random(count)
    second = np.where(rng.random(count) < shared_luck, 1 - first, rng.random(count))
    a_ahead = np.stack([first, second]) < chance
    counted = rng.random((2, count)) >= house
    return (a_ahead & counted).sum(axis=0), (~a_ahead & counted).sum(axis=0)


def duel(rng, lead, precision=10.0, **deals):
    estimate = DuelEstimate(precision, most=2)
    while estimate.verdict == "undecided" and estimate.samples < 500_000:
        estimate.add(*paired_deals(rng, lead, 10_000, **deals))
    return estimate


def state(estimate):
    return estimate.verdict, estimate.samples, estimate.elo, estimate.elo_low, estimate.elo_high


@pytest.mark.long
def test_equal_bots_are_seldom_called_better_or_worse():
    rng = np.random.default_rng(1)
    verdicts = Counter(duel(rng, 0).verdict for _ in range(1000))
    print(verdicts)
    assert verdicts["better"] + verdicts["worse"] <= 70
    assert verdicts["undecided"] == 0


@pytest.mark.long
def test_an_edge_of_20_elo_is_found_and_covered():
    rng = np.random.default_rng(2)
    duels = [duel(rng, 20) for _ in range(1000)]
    intervals = [(estimate.elo_low, estimate.elo_high) for estimate in duels]
    found = sum(estimate.verdict == "better" for estimate in duels)
    covered = sum(low <= 20 <= high for low, high in intervals)
    print({"found": found, "covered": covered})
    assert found >= 950
    assert covered >= 930
    assert max(high - low for low, high in intervals) <= 20


def test_stopping_at_the_first_sign_of_a_lead_keeps_the_level():
    rng = np.random.default_rng(3)
    verdicts = Counter(duel(rng, 0, precision=1e6, shared_luck=0.8, house=0.3).verdict for _ in range(300))
    assert verdicts["better"] + verdicts["worse"] <= 15


def test_chunking_changes_nothing():
    a, b = (wins / 3 for wins in paired_deals(np.random.default_rng(4), 30, 40_000))
    whole = DuelEstimate(most=2 / 3)
    assert whole.add(a, b) == whole.samples < len(a)
    for size in (7, 1000):
        pieces = DuelEstimate(most=2 / 3)
        taken = sum(pieces.add(a[at : at + size], b[at : at + size]) for at in range(0, len(a), size))
        assert (taken, state(pieces)) == (whole.samples, state(whole))


def test_swapping_the_bots_mirrors_the_result():
    a, b = paired_deals(np.random.default_rng(5), 50, 40_000)
    forward, backward = DuelEstimate(most=2), DuelEstimate(most=2)
    assert forward.add(a, b) == backward.add(b, a)
    assert (forward.verdict, backward.verdict) == ("better", "worse")
    assert (forward.elo_low, forward.elo_high) == (-backward.elo_high, -backward.elo_low)


def test_shared_luck_shortens_a_duel():
    rng = np.random.default_rng(6)
    assert duel(rng, 20, shared_luck=0.8).samples < 0.4 * duel(rng, 20, shared_luck=0).samples


def test_wins_of_the_house_do_not_dilute_the_lead():
    estimate = duel(np.random.default_rng(7), 100, house=0.6)
    assert estimate.verdict == "better"
    assert 80 < estimate.elo_low < 100 < estimate.elo_high < 120


def test_a_bot_that_wins_every_game_is_soon_better_with_an_open_upper_bound():
    estimate = DuelEstimate(most=2)
    assert estimate.add(np.full(5000, 2), np.zeros(5000)) < 1000
    assert (estimate.verdict, estimate.elo_high) == ("better", None)
    assert 800 < estimate.elo_low < estimate.elo < math.inf


def test_identical_bots_are_equal_only_once_a_rare_difference_would_have_shown():
    estimate = DuelEstimate(most=2)
    samples = estimate.add(np.ones(5000), np.ones(5000))
    assert (estimate.verdict, estimate.elo) == ("equal", 0)
    assert -5 <= estimate.elo_low < 0 < estimate.elo_high <= 5
    sweeps_worth_5_elo = math.tanh(5 * math.log(10) / 800)
    assert (1 - sweeps_worth_5_elo) ** samples < 0.025
    assert samples < 1000


@pytest.mark.parametrize("samples", [0, 5000])
def test_without_wins_nothing_is_claimed(samples):
    estimate = DuelEstimate(most=2)
    estimate.add(np.zeros(samples), np.zeros(samples))
    assert state(estimate) == ("undecided", samples, 0, None, None)


@pytest.mark.parametrize("wins", [-1, 3, math.nan])
def test_wins_outside_their_range_are_refused(wins):
    with pytest.raises(ValueError, match="between 0 and 2"):
        DuelEstimate(most=2).add(np.array([wins]), np.zeros(1))
