import polars as pl
import pytest

from sim.stats.summary import CONDUCT, MESSAGES, THINKING_NS, Summary
from sim.store.manifest import ScheduleSpec
from sim.tournament.play.pacing import MOST_GAMES, SHARD_SECONDS, CostPacer
from sim.tournament.schedule import make_schedule


def pacer(gaps):
    return CostPacer(make_schedule(ScheduleSpec(), 2, 2, "s"), 2, gaps)


def timed(seconds_a_seat, games=100_000, messages=0, other_seconds=0):
    counts = pl.DataFrame({"measure": "win", "a": [0, 1], "n": games})
    conduct = [(bot, THINKING_NS, round(games * seconds * 1e9)) for bot, seconds in enumerate(seconds_a_seat)]
    conduct += [(bot, MESSAGES, messages) for bot in (0, 1) if messages]
    tables = {"counts": counts, "conduct": pl.DataFrame(conduct, CONDUCT, orient="row")}
    return games, Summary(**vars(Summary.empty(2)) | tables), games * sum(seconds_a_seat) + other_seconds


def test_shards_grow_by_steps_even_where_starting_the_processes_takes_longer_than_a_shard_should():
    cutting = pacer([range(10**9)])
    cutting.measure(*timed([0.01, 0.01], games=2, messages=100, other_seconds=3 * SHARD_SECONDS))
    assert len(cutting.next_shard(slots=2)) == 16


def test_a_small_shard_does_not_make_a_bot_look_quicker():
    cutting = pacer([range(10**9)])
    cutting.measure(*timed([0.01, 0]))
    cutting.measure(*timed([0.01, 0], games=2, messages=100))
    assert len(cutting.next_shard(slots=2)) == pytest.approx(SHARD_SECONDS / 0.02, abs=1)


def test_bots_that_were_never_timed_get_a_single_deal():
    assert pacer([range(10**9)]).next_shard(slots=2) == range(1)


@pytest.mark.parametrize(("slow", "deals"), [(0.01, SHARD_SECONDS / 0.02), (60, 1), (1e-8, MOST_GAMES / 2)])
def test_a_shard_is_sized_by_what_its_bots_cost(slow, deals):
    cutting = pacer([range(10**9)])
    cutting.measure(*timed([slow, 0]))
    assert len(cutting.next_shard(slots=2)) == pytest.approx(deals, abs=1)


def test_every_missing_deal_is_handed_out_once():
    cutting, handed = pacer([range(5, 400), range(900, 1000)]), []
    cutting.measure(*timed([0.01, 0.01]))
    cutting.put_back(cutting.next_shard(slots=4))
    while cutting.has_more:
        handed += cutting.next_shard(slots=4)
    assert handed == [*range(5, 400), *range(900, 1000)]


def class_of_60(deals):
    cutting = CostPacer(make_schedule(ScheduleSpec(), 60, 3, "s"), 3, [range(deals)], hosted=set(range(60)))
    assert cutting.should_time_first
    return cutting


def test_few_bots_are_timed_by_their_first_shards():
    assert not CostPacer(
        make_schedule(ScheduleSpec(), 2, 2, "s"), 2, [range(999)], hosted={0, 1}
    ).should_time_first


def test_a_large_field_that_was_timed_first_plays_in_equal_shards_that_repay_their_fixed_cost():
    cutting, sizes = class_of_60(300_000), []
    cutting.expect(dict.fromkeys(range(60), 40e-6))  # 108 s in all
    while cutting.has_more:
        sizes.append(len(cutting.next_shard(slots=2)))
    assert sizes == [75_000] * 4


def test_one_slow_bot_makes_a_large_fields_shards_small():
    cutting = class_of_60(300_000)
    cutting.expect(dict.fromkeys(range(60), 40e-6) | {7: 6.0})
    assert len(cutting.next_shard(slots=2)) * 9 / 60 * 6.0 < 60


def test_a_large_field_whose_timing_was_lost_starts_with_a_single_deal():
    cutting = class_of_60(300_000)
    cutting.expect(dict.fromkeys(range(30), 40e-6))
    assert cutting.next_shard(slots=2) == range(1)
