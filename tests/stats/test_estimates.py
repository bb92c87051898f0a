"""The small summary against the same figures worked out from every game."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

import sim
from sim.engine.outcomes import OUTCOME, Games
from sim.stats import estimates
from sim.stats.counting import summarise
from sim.stats.summary import WORST_LOSS


@pytest.fixture(
    scope="module", params=[("chip-trick", "careful,random", 2), ("216", "hasty,thrifty,random", 4)]
)
def run(request, tmp_path_factory):
    game, bots, players = request.param
    return sim.run(
        game, bots, 3000, players=players, seed=1, workers=0, results=tmp_path_factory.mktemp("store")
    )


def ratio_with_margin(rows, column):
    by_deal = rows.group_by("deal").agg(x=pl.col(column).sum(), n=pl.len())
    x, n, deals = by_deal["x"].to_numpy(), by_deal["n"].to_numpy(), len(by_deal)
    value = x.sum() / n.sum()
    error = np.sqrt(((x - value * n) ** 2).sum() * deals / (deals - 1)) / n.sum()
    return value, stats.t.ppf(0.975, deals - 1) * error


def test_a_bots_figures_treat_the_deal_as_the_sample(run):
    games = run.games().collect()
    for bot in run.leaderboard().to_dicts():
        own = games.filter(pl.col("bot") == bot["bot"])
        score, margin = ratio_with_margin(own, "score")
        assert (bot["mean_score"], bot["mean_score_high"]) == pytest.approx((score, score + margin))
        share, margin = ratio_with_margin(own, "win")
        assert (bot["games"], bot["win_share"]) == pytest.approx((len(own), share))
        if 0.05 < share < 0.95:
            assert bot["win_share_high"] - bot["win_share_low"] == pytest.approx(2 * margin, rel=0.01)


def test_the_stored_ratings_are_those_of_all_games(run):
    columns = ["bot", "elo", "elo_low", "elo_high", "rank_low", "rank_high"]
    assert_frame_equal(run.leaderboard().select(columns), sim.rate(run.games()).select(columns), abs_tol=1e-4)


def test_seats_and_their_gaps(run):
    games = run.games().collect()
    shares = games.group_by("seat").agg(pl.col("win").mean()).sort("seat")["win"]
    assert [seat["win_share"] for seat in run.report()["seats"]] == pytest.approx(shares.to_list())
    first, second = (games.filter(pl.col("seat") == seat) for seat in (0, 1))
    value, margin = ratio_with_margin(first.with_columns(gap=first["win"] - second["win"]), "gap")
    assert run._results.seat_gaps().select("value", "low").row(0) == pytest.approx((value, value - margin))


def test_head_to_head_is_the_share_of_the_wins_that_went_to_either(run):
    games = run.games().collect()
    pairs = games.join(games, on="game").group_by("bot", "bot_right").agg(pl.col("win", "win_right").sum())
    expected = {(a, b): won / (won + lost) for a, b, won, lost in pairs.iter_rows() if a != b}
    found = {
        (a, b): value for a, b, value in run._results.head_to_head().select("bot", "rival", "value").rows()
    }
    assert found == pytest.approx(expected)


def test_score_distributions(run):
    games = run.games().collect()
    bars = run._results.score_distribution()
    assert len(bars) == games.select("bot", "score").n_unique()
    for bar in bars.sort("value").tail(3).to_dicts():
        own = games.filter(pl.col("bot") == bar["bot"]).with_columns(hit=pl.col("score") == bar["score"])
        value, margin = ratio_with_margin(own, "hit")
        assert bar["value"] == pytest.approx(value)
        assert bar["high"] - bar["low"] == pytest.approx(2 * margin, rel=0.05)


def test_the_worst_losses_are_the_widest_margins(run):
    games = run.games().with_columns(margin=pl.col("score").max().over("game") - pl.col("score")).collect()
    lost = games.filter(pl.col("win") == 0, pl.col("bot") == "random")
    expected = lost.sort("margin", "game", "seat", descending=[True, False, False]).head(5)
    found = run._results.examples(WORST_LOSS).filter(pl.col("bot") == "random")
    assert found.select("game", "seat", "margin").rows() == expected.select("game", "seat", "margin").rows()


def made_up(scores, winners=1):
    outcomes, numbers = np.zeros(len(scores), OUTCOME), np.arange(len(scores))
    outcomes["score"][:, 0], outcomes["winners"] = scores, winners
    return summarise(Games(numbers, numbers, np.tile([0, 1], (len(scores), 1)), outcomes))


@pytest.mark.parametrize("deals", [1, 6])
def test_a_clean_sweep_has_no_zero_width_interval(deals):
    winner, loser = estimates.by_bot(made_up([3] * deals).counts).to_dicts()
    assert (winner["win_share"], loser["win_share"]) == (1, 0)
    assert winner["win_share_low"] < 0.65
    assert loser["win_share_high"] > 0.35
    assert winner["mean_score_low"] is None


def test_a_tally_grows_to_hold_every_score():
    bars = estimates.score_distribution(made_up(np.arange(10_000)).counts).filter(pl.col("a") == 0)
    assert bars["b"].to_list() == list(range(10_000))


def test_the_digest_tells_which_game_had_which_outcome():
    digests = [made_up([1, 2]), made_up([2, 1]), made_up([1, 3]), made_up([1, 2], winners=3), made_up([1, 2])]
    assert len({summary.digest_text for summary in digests}) == 4
