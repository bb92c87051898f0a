from itertools import combinations

import numpy as np
import polars as pl
import pytest

from sim.stats.matchups import cycles, matchups
from sim.stats.summary import COUNTS

ROCK, PAPER, SCISSORS = range(3)


def counts_of(rng, shares, deals):
    """Each pair plays two games a deal. In half of the deals luck gives both games to the same bot."""
    first, second = np.array(list(shares)).T
    won = rng.random((len(shares), deals, 2)) < np.array(list(shares.values()))[:, None, None]
    x = 60 * np.where(rng.random((len(shares), deals)) < 0.5, 2 * won[..., 0], won.sum(axis=2))
    n = np.full_like(x, 120)
    sums = {"x": x, "n": n, "xx": x * x, "xn": x * n, "nn": n * n}
    frame = pl.DataFrame({"a": first, "b": second, **{name: each.sum(axis=1) for name, each in sums.items()}})
    return frame.with_columns(measure=pl.lit("head_to_head"), deals=deals).select(*COUNTS).cast(COUNTS)


def shares_by(elo):
    return {(a, b): 1 / (1 + 10 ** ((elo[b] - elo[a]) / 400)) for a, b in combinations(elo, 2)}


def test_a_planted_cycle_is_named_in_its_direction_and_only_its_pairs_surprise():
    elo = dict(enumerate([1500, 1500, 1500, 1700, 1400, 1300]))
    shares = shares_by(elo) | {(ROCK, PAPER): 0.43, (PAPER, SCISSORS): 0.43, (ROCK, SCISSORS): 0.57}
    pairs = matchups(counts_of(np.random.default_rng(1), shares, 2000), elo)
    assert cycles(pairs) == [(ROCK, SCISSORS, PAPER)]
    surprises = pairs.filter(pl.col("surprise") > 0).select("a", "b").rows()
    assert surprises == [(ROCK, SCISSORS), (PAPER, ROCK), (SCISSORS, PAPER)]
    assert pairs.filter(a=3, b=4)["predicted"].item() == pytest.approx(0.849, abs=0.001)
    assert pairs.filter(a=4, b=3)["predicted"].item() == pytest.approx(0.151, abs=0.001)


def test_a_cycle_of_four_is_found_where_there_is_none_of_three():
    shares = {(0, 1): 0.7, (1, 2): 0.7, (2, 3): 0.7, (0, 3): 0.3, (0, 2): 0.5, (1, 3): 0.5}
    assert cycles(matchups(counts_of(np.random.default_rng(2), shares, 500), {})) == [(0, 1, 2, 3)]


@pytest.mark.slow
@pytest.mark.parametrize(("spread", "deals"), [(0, 3), (0, 200), (100, 200), (600, 40)])
def test_noise_in_a_transitive_field_is_seldom_a_surprise_and_never_a_cycle(spread, deals):
    """Judged one by one, about 22 of the 435 pairs would be a surprise in each field."""
    rng, alarms = np.random.default_rng(3), 0
    for _ in range(40):
        elo = dict(enumerate(rng.normal(1500, spread, 30)))
        pairs = matchups(counts_of(rng, shares_by(elo), deals), elo)
        assert cycles(pairs) == []
        alarms += pairs["surprise"].max()
    assert alarms <= 2


def test_a_bot_without_a_rating_has_no_prediction_and_no_surprise():
    pairs = matchups(counts_of(np.random.default_rng(4), {(0, 1): 1.0}, 100), {0: 1500})
    assert pairs.select("predicted", "lead", "surprise").rows() == [(None, 1, 0), (None, -1, 0)]
    assert cycles(matchups(pl.DataFrame(schema=COUNTS), {})) == []
