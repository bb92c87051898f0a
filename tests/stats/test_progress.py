import polars as pl
import pytest
from polars.testing import assert_frame_equal

from sim.stats.progress import by_thinking_time, order_stands_since
from sim.stats.ratings import rate
from sim.store import Store
from sim.tournament.runner import PlayContext, start_run
from tests.support.plans import plan_run


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    return start_run(
        plan_run("chip-trick", None, Store(store), games=3000, seed=1), Store(store), "run", PlayContext(0)
    )


def test_each_stage_is_the_rating_of_the_games_until_then(results):
    stages, games = results.rating_history.partition_by("played"), results.games().collect()
    assert [stage["played"][0] for stage in stages] == [192, 384, 768, 1536, 3000]
    columns = ["bot", "elo", "elo_low", "elo_high", "games"]
    for stage in stages:
        so_far = rate(games.filter(pl.col("game") < stage["played"][0]))
        assert_frame_equal(stage.select(columns), so_far.select(columns))


def test_the_order_stands_since_its_last_change_among_the_best():
    orders = {10: "abcd", 20: "bacd", 40: "abcd", 80: "abdc"}
    rows = [(played, bot, rank) for played, order in orders.items() for rank, bot in enumerate(order)]
    history = pl.DataFrame(rows, ["played", "bot", "rank_low"], orient="row")
    assert (order_stands_since(history, 2), order_stands_since(history, 4)) == (40, 80)


def test_the_frontier_is_the_bots_that_no_quicker_one_outranks():
    rows = [("deep", 1700, 1.0), ("waste", 1500, 0.1), ("sharp", 1600, 0.01), ("dull", 1200, 0.001)]
    rows += [("house", 1400, None), ("out", None, 0.5)]
    timed = by_thinking_time(pl.DataFrame(rows, ["bot", "elo", "seconds_a_decision"], orient="row"))
    assert timed["bot"].to_list() == ["dull", "sharp", "waste", "deep"]
    assert timed["is_frontier"].to_list() == [True, True, False, True]
