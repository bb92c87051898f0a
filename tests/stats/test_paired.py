import math

import numpy as np
import polars as pl
import pytest

from sim.stats import paired
from sim.stats.paired import ROUNDS, SHARED, Sums


def sums(x, n, other_x, other_n):
    both = min(len(x), len(other_x))
    products = [mine[:both] @ theirs[:both] for mine in (x, n) for theirs in (other_x, other_n)]
    return Sums(len(x), *map(int, (x.sum(), n.sum(), x @ x, x @ n, n @ n, *products)))


def difference(measure, x, base_x, n=None, base_n=None):
    n, base_n = (np.ones_like(xs) if ns is None else ns for xs, ns in ((x, n), (base_x, base_n)))
    return paired.difference(measure, sums(x, n, base_x, base_n), sums(base_x, base_n, base_x, base_n))


def shared_luck(rng):
    luck = rng.integers(0, 40, 200)
    return difference(ROUNDS, luck + rng.integers(0, 21, 200), luck + rng.integers(0, 11, 200)), 5


def other_table_sizes(rng):
    """More games in a deal, and so fewer deals."""
    luck, n, base_n = rng.integers(0, 40, 300), rng.integers(2, 5, 200), rng.integers(1, 3, 300)
    return difference(ROUNDS, n * (luck[:200] + rng.integers(0, 9, 200)), base_n * luck, n, base_n), 4


def rare_change(rng):
    """In one run of seven, no deal differs at all."""
    base = rng.integers(0, 2, 400)
    return difference(SHARED, base | (rng.random(400) < 0.01), base), 0.005


@pytest.mark.parametrize(
    ("trial", "most"), [(shared_luck, 0.98), (other_table_sizes, 0.98), (rare_change, 1)]
)
def test_95_percent_of_intervals_hold_the_true_difference(trial, most):
    rng = np.random.default_rng(1)
    trials = [trial(rng) for _ in range(2000)]
    assert 0.935 < np.mean([abs(found.value - truth) <= found.margin() for found, truth in trials]) <= most


def test_pairing_narrows_the_interval_by_the_luck_that_is_shared():
    rng = np.random.default_rng(2)
    luck, noise = rng.integers(0, 100, 20_000), rng.integers(0, 50, (2, 20_000))
    assert difference(ROUNDS, *(luck + noise)).narrowing == pytest.approx(math.sqrt(5), rel=0.02)
    assert difference(ROUNDS, *noise).narrowing == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize("wins", [np.arange(1000) % 2, np.zeros(1000, int)])
def test_a_share_that_never_differed_gets_about_the_rule_of_three(wins):
    found = difference(SHARED, wins, wins)
    assert found.value == 0
    assert found.margin() == pytest.approx(3 / 1000, rel=0.1)


def test_one_deal_gives_no_interval():
    found = difference(ROUNDS, np.array([9]), np.array([4]))
    assert (found.value, found.margin(), found.stands_out(1)) == (5, None, False)


def test_a_forfeit_is_no_runner_up_and_a_shared_win_has_no_margin():
    scores = {"score_0": [50, 30, 9, 1], "score_1": [40, 30, 8, 1], "score_2": [99, 10, 7, 1]}
    faults = {"fault_0": [0, 0, 0, 1], "fault_1": [0, 0, 1, 1], "fault_2": [1, 0, 1, 1]}
    bots = {f"bot_{seat}": [seat] * 4 for seat in range(3)}
    games = pl.DataFrame(
        {"deal": range(4), "rounds": [5] * 4, "winners": [1, 3, 1, 0], **scores, **faults, **bots}
    )
    amounts = paired.by_deal(games, 3, 3)
    found = {name: dict(zip(each.deals, each.x, strict=True)) for (name, _), each in amounts.items()}
    assert found[paired.MARGIN] == {0: 10, 1: 0}
    assert found[paired.WINNING_SCORE] == {0: 50, 1: 30, 2: 9}
    assert found[paired.SHARED] == {0: 0, 1: 1, 2: 0, 3: 0}
    assert found[paired.EDGE] == {0: 3600 * 2 // 3, 1: 3600 // 6, 2: 3600 * 2 // 3, 3: 0}
    assert {name for name, _ in paired.by_deal(games.tail(1), 3, 3)} & {
        paired.MARGIN,
        paired.WINNING_SCORE,
    } == set()
