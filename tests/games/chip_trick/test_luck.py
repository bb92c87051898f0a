from collections import Counter
from itertools import combinations, permutations, product

import pytest

from sim.games.chip_trick import chips
from tests.games.chip_trick.positions import GAME, chip_set, hands_of
from tests.games.chip_trick.referee import REDS, box
from tests.games.chip_trick.test_figures import every_deal
from tests.games.tables import assert_drawn_evenly, dealt, many_starts, random_moves


def test_all_8100_deals_are_equally_likely():
    possible = dict.fromkeys(map(tuple, every_deal(house=False)["hands"].tolist()), 1)
    assert_drawn_evenly(map(tuple, many_starts(GAME, 3, 81_000)["hands"].tolist()), possible)


def test_with_four_players_each_seat_gets_any_hand_as_often_as_the_box_allows():
    reds, blues = ([chip for chip in box(4) if (chip in REDS) == red] for red in (True, False))
    hands = Counter(
        chip_set(red + blue) for red, blue in product(combinations(reds, 2), combinations(blues, 2))
    )
    for own in many_starts(GAME, 4, 20_000)["hands"].T:
        assert_drawn_evenly(own.tolist(), hands)


def test_the_first_leader_and_the_order_of_the_houses_stack_are_even():
    states = many_starts(GAME, 2, 20_000)
    stacks = [chips.lined_up(stack, 4) for stack in states["house_top"].tolist()]
    orders = [tuple(sorted(stack).index(chip) for chip in stack) for stack in stacks]
    possible = dict.fromkeys(product(range(3), permutations(range(4))), 1)
    assert_drawn_evenly(zip(states["leader"].tolist(), orders, strict=True), possible)


def deals_of_rounds(position, seed):
    deals = {}
    for _ in random_moves(position, seed):
        if position.round not in deals:
            deals[position.round] = position["seat"], hands_of(position)
    return list(deals.values())


def test_a_rounds_deal_says_nothing_of_the_next():
    games = (deals_of_rounds(dealt(GAME, 3, deal, tiles_to_win=2), 0) for deal in range(300))
    holders = [tuple([12 in hand for hand in hands].index(True) for _, hands in game[:2]) for game in games]
    assert_drawn_evenly(holders, dict.fromkeys(product(range(3), repeat=2), 1))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_choice_and_no_option_shifts_a_later_deal(players):
    first = deals_of_rounds(dealt(GAME, players, tiles_to_win=6), seed=1)
    second = deals_of_rounds(dealt(GAME, players, tiles_to_win=7, limit=25, red_first="nobody"), seed=2)
    assert first[:6] == second[:6]
