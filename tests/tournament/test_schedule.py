import hashlib
import math
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sim.store.manifest import ScheduleSpec
from sim.tournament.play.desks import desks_for, groups_of
from sim.tournament.schedule import make_schedule


def balanced(bots, players, seed="s", version=2):
    return make_schedule(ScheduleSpec(version=version), bots, players, seed)


def seatings(schedule, start, stop):
    return [tuple(row) for row in schedule.seatings(start, stop).bots.tolist()]


def groups(table, bots):
    links = coo_array(
        (np.ones(table.size), (np.repeat(table[:, 0], table.shape[1]), table.ravel())), (bots, bots)
    )
    return connected_components(links, directed=False)[0]


@pytest.mark.parametrize(("bots", "players"), [(2, 2), (3, 3), (6, 3), (5, 4), (7, 6), (4, 1), (20, 2)])
def test_a_cycle_holds_every_seating_once(bots, players):
    deals = math.comb(bots, players) * math.factorial(players - 1)
    assert sorted(seatings(balanced(bots, players), 0, deals)) == list(permutations(range(bots), players))


def test_a_deal_is_played_in_every_rotation_of_one_order():
    for deal in range(40):
        first, *others = seatings(balanced(6, 4), deal, deal + 1)
        assert others == [first[turn:] + first[:turn] for turn in (1, 2, 3)]


@pytest.mark.parametrize(
    ("bots", "players", "expected"),
    [
        (1, 3, ["000"]),
        (2, 3, ["001", "010", "100", "011", "110", "101"]),
        (2, 4, ["0011", "0110", "1100", "1001", "0101", "1010"]),
    ],
)
def test_seatings_that_copies_make_identical_are_played_once(bots, players, expected):
    schedule = balanced(bots, players)
    played = seatings(schedule, 0, schedule.deals_for(len(expected)))
    assert ["".join(map(str, seating)) for seating in played] == expected


@pytest.mark.parametrize(("bots", "players"), [(2, 5), (3, 4), (4, 6), (5, 6), (2, 6)])
def test_copies_fill_the_table_evenly(bots, players):
    schedule = balanced(bots, players)
    table = schedule.seatings(0, schedule.length).bots
    assert len(set(Counter((bot, seat) for row in table for seat, bot in enumerate(row)).values())) == 1
    follows = Counter(
        pair for row in table for pair in zip(row, np.roll(row, 1), strict=True) if len(set(pair)) == 2
    )
    assert len(set(follows.values())) == 1


@pytest.mark.parametrize(("bots", "players"), [(7, 2), (10, 3), (16, 4), (12, 6)])
def test_every_prefix_of_a_small_field_is_about_balanced_and_soon_connected(bots, players):
    table = balanced(bots, players).seatings(0, 400).bots[::players]
    played = np.cumsum((table[:, :, None] == np.arange(bots)).sum(axis=1), axis=0)
    assert np.ptp(played, axis=1).max() <= 2
    assert groups(table[: math.ceil(2 * bots / players)], bots) == 1


@pytest.mark.parametrize(("bots", "players"), [(200, 4), (33, 2), (22, 3), (13, 6)])
def test_a_large_field_of_version_1_stays_balanced_and_a_stretch_needs_few_processes(bots, players):
    schedule = balanced(bots, players, version=1)
    assert groups(schedule.seatings(0, 3 * bots).bots, bots) == 1
    for deals in (100 * bots, 777 * bots):
        played = np.bincount(schedule.seatings(0, deals).bots.ravel())
        assert played.max() - played.min() <= played.min() / 4 + 2 * players**2  # one pass, and rounding
    deal = 0
    while deal < 20 * bots:
        stretch = schedule.stretch(deal)
        assert set(schedule.seatings(deal, stretch.stop).bots.ravel()) == set(stretch.bots)
        assert len(stretch.bots) * players <= 64
        deal = stretch.stop


LARGE_FIELDS = [(22, 3), (60, 3), (64, 4), (33, 2), (13, 6), (65, 3), (200, 4), (70, 1), (1000, 2)]


@pytest.mark.parametrize(("bots", "players"), LARGE_FIELDS)
def test_a_large_field_is_even_at_every_point_and_soon_connected(bots, players):
    table = balanced(bots, players).seatings(0, 80 * bots).bots[::players]
    assert (np.diff(np.sort(table), axis=1) > 0).all(), "a bot sits twice at one table"
    for deals in (1, bots // 2, 5 * bots + 7, 9 * bots + 1, 77 * bots - 1):
        assert np.ptp(np.bincount(table[:deals].ravel(), minlength=bots)) <= players
    assert players == 1 or groups(table[: 2 * bots], bots) == 1


@pytest.mark.parametrize(("bots", "players"), [(22, 3), (60, 3), (64, 4), (33, 2), (13, 6)])
def test_all_pairs_of_up_to_64_bots_meet_equally_often_in_a_cycle_and_about_so_before(bots, players):
    cycle = 2 * (bots - 1)
    table = balanced(bots, players).seatings(0, cycle * bots).bots[::players]
    sits = (table[:, :, None] == np.arange(bots)).sum(axis=1, dtype=float)
    for rounds in (5, cycle // 4, cycle // 2, cycle):
        meetings = (sits[: rounds * bots].T @ sits[: rounds * bots])[np.triu_indices(bots, 1)]
        assert abs(meetings - meetings.mean()).max() <= (0 if rounds == cycle else 2.5)


def test_in_two_cycles_of_a_large_field_each_bot_follows_each_other_equally_often():
    table = balanced(60, 3).seatings(0, 2 * 118 * 60).bots
    assert set(Counter(zip(table[:, 0].tolist(), table[:, 1].tolist(), strict=True)).values()) == {12}


@pytest.mark.parametrize(("bots", "players"), LARGE_FIELDS)
@pytest.mark.parametrize("built_ins", [0, 5])
def test_a_shard_falls_into_groups_of_few_processes_none_of_which_sees_a_deal_twice(bots, players, built_ins):
    schedule, is_hosted = balanced(bots, players), np.arange(bots) >= built_ins
    shard = schedule.seatings(10 * bots, min(20 * bots, schedule.stretch(10 * bots).stop or 20 * bots))
    desks = desks_for(shard, is_hosted)
    has_process = is_hosted[shard.bots]
    seen = list(
        zip(desks.of_seat[has_process], shard.deals.repeat(players)[has_process.ravel()], strict=True)
    )
    assert len(set(seen)) == len(seen)
    assert (np.array(desks.occupants)[desks.of_seat, 0] == shard.bots).all()

    parts = groups_of(desks, is_hosted)
    assert sorted(np.concatenate([shard.numbers[part] for part in parts])) == shard.numbers.tolist()
    processes = [set(desks.of_seat[part][has_process[part]]) for part in parts]
    assert max(map(len, processes)) <= 64
    assert sum(map(len, processes)) == len(set().union(*processes))


@given(st.integers(1, 40) | st.just(70), st.integers(1, 4), st.integers(0, 700), st.integers(1, 300))
def test_a_shard_is_a_range_of_one_sequence(bots, players, start, length):
    whole = balanced(bots, players).seatings(0, start + length)
    part = balanced(bots, players).seatings(start, start + length)
    for column, tail in zip(whole, part, strict=True):
        assert np.array_equal(column[whole.deals >= start], tail)


@pytest.mark.parametrize(("bots", "games", "rounded"), [(5, 1, 3), (5, 1000, 1002), (1, 1000, 1000)])
def test_games_are_rounded_up_to_whole_deals(bots, games, rounded):
    schedule = balanced(bots, 3)
    assert schedule.first_game(schedule.deals_for(games)) == rounded


def test_the_sequence_never_changes_since_stored_runs_resume_on_it():
    tables = [balanced(*size, version=1).seatings(0, 3000).bots for size in ((6, 3), (200, 4), (2, 5))]
    assert [int((table.ravel() * (np.arange(table.size) % 997)).sum()) for table in tables] == [
        33522813,
        2343564685,
        18631607,
    ]


@pytest.mark.parametrize(
    ("bots", "players", "expected"),
    [(6, 3, "4f6e7a2ba309"), (60, 3, "ef91e4b93cdb"), (13, 6, "e942acab66ae"), (200, 4, "4d15711d308c")],
)
def test_version_2_never_changes_either(bots, players, expected):
    schedule = balanced(bots, players)
    table = np.concatenate([schedule.seatings(start, start + 3000).bots for start in (0, 64_000, 10**9)])
    assert hashlib.sha256(table.astype("<i8").tobytes()).hexdigest()[:12] == expected


@pytest.mark.parametrize(("bots", "players"), [(2, 3), (7, 2), (7, 3), (26, 3), (70, 4), (30, 6)])
def test_a_gauntlet_seats_its_bot_in_every_game_and_the_others_evenly(bots, players):
    deals = 60 * (bots - 1)
    schedule = make_schedule(ScheduleSpec(kind="gauntlet", seating=(1,), lap=deals), bots, players, "s")
    table = schedule.seatings(0, deals).bots
    assert (table == 1).sum(axis=0).tolist() == [deals] * players
    assert ((table == 1).sum(axis=1) == 1).all()
    others = np.delete(np.bincount(table.ravel()), 1)
    assert len(others) == bots - 1
    assert others.max() <= 1.1 * others.min()
    assert np.array_equal(
        schedule.seatings(7, 2 * deals).bots[: len(table) - 7 * players], table[7 * players :]
    )
    for deal in (0, deals - 1, deals + 70):
        stop, needed = schedule.stretch(deal)
        assert set(schedule.seatings(deal, stop or deal + 500).bots.ravel()) <= set(needed)
        assert len(needed) * players <= 64


@pytest.mark.parametrize(("bots", "players"), [(66, 3), (30, 6), (150, 3)])
def test_a_mixed_field_plays_evenly_and_keeps_meeting_new_tables(bots, players):
    schedule = make_schedule(ScheduleSpec(kind="mixed"), bots, players, "s")
    whole = schedule.seatings(0, 40 * bots)
    assert set(np.bincount(whole.bots[:, 0])) == {40 * players}
    tables = {frozenset(table) for table in whole.bots.tolist()}
    assert {len(table) for table in tables} == {players}
    assert len(tables) > 0.7 * 40 * bots
    assert np.array_equal(schedule.seatings(101, 777).bots, whole.bots[101 * players : 777 * players])
