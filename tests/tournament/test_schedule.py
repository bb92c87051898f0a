import math
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sim.players.pool import MAX_HOSTS
from sim.store.manifest import ScheduleSpec
from sim.tournament.schedule import make_schedule


def balanced(bots, players, seed="s"):
    return make_schedule(ScheduleSpec(), bots, players, seed)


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
def test_a_large_field_stays_balanced_and_a_stretch_needs_few_processes(bots, players):
    schedule = balanced(bots, players)
    assert groups(schedule.seatings(0, 3 * bots).bots, bots) == 1
    for deals in (100 * bots, 777 * bots):
        played = np.bincount(schedule.seatings(0, deals).bots.ravel())
        assert played.max() - played.min() <= played.min() / 4 + 2 * players**2  # one pass, and rounding
    deal = 0
    while deal < 20 * bots:
        stretch = schedule.stretch(deal)
        assert set(schedule.seatings(deal, stretch.stop).bots.ravel()) == set(stretch.bots)
        assert len(stretch.bots) * players <= MAX_HOSTS
        deal = stretch.stop


@given(st.integers(1, 40), st.integers(1, 4), st.integers(0, 300), st.integers(1, 300))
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
    tables = [balanced(*size).seatings(0, 3000).bots for size in ((6, 3), (200, 4), (2, 5))]
    assert [int((table.ravel() * (np.arange(table.size) % 997)).sum()) for table in tables] == [
        33522813,
        2343564685,
        18631607,
    ]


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
        assert len(needed) * players <= MAX_HOSTS
