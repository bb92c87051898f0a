import copy
import pickle

import pytest

from sim.engine.view import PlainRecord
from sim.games.chip_trick import make_view
from sim.games.chip_trick.rules import standing
from tests.games.chip_trick.positions import GAME, hands_of, table
from tests.games.tables import dealt, play, random_moves

HANDS = (1, 4, 5, 12), (2, 6, 7, 11), (3, 8, 9, 10)
FOUR_HANDS = (1, 4, 9, 10), (2, 5, 6, 10), (3, 7, 9, 11), (3, 4, 8, 12)


def after_last_trick(totals, house=False, **setting):
    """A round that ends with these totals, each from 17 to 26: seat 0 wins a trick of 3, 2 and 1."""
    banked = [(total - chip - 11, 11) for total, chip in zip(totals, (1, 2, 3), strict=True)]
    seats = {"house": (1,)} if house else {}
    position = table(*[(3,), (2,), (1,)][: 3 - house], banked=banked, **seats, **setting)
    return play(position, 3, 2, 1, 1, 2, 3)


def test_the_box_holds_1_to_12_and_four_players_add_3_4_9_and_10():
    def dealt_chips(players):
        return sorted(chip for hand in hands_of(dealt(GAME, players)) for chip in hand)

    assert dealt_chips(2) == dealt_chips(3) == list(range(1, 13))
    assert dealt_chips(4) == sorted([*range(1, 13), 3, 4, 9, 10])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_seat_is_dealt_two_red_and_two_blue_chips(players):
    for hand in hands_of(dealt(GAME, players)):
        assert sorted(4 <= chip <= 9 for chip in hand) == [False, False, True, True]


def test_a_player_sees_own_values_and_only_the_colours_of_others():
    view = table(*HANDS).view()
    assert (view.hand, view.reds, view.blues) == ((1, 4, 5, 12), (2, 2, 2), (2, 2, 2))
    assert (view.known, view.unseen) == (((), (), ()), (2, 3, 6, 7, 8, 9, 10, 11))


def test_any_chip_may_be_played_clockwise_from_the_leader():
    position = table(*HANDS, leader=1)
    assert (position["seat"], position.legal) == (1, (2, 6, 7, 11))
    assert (play(position, 6)["seat"], position.legal) == (2, (3, 8, 9, 10))
    assert (play(position, 3)["seat"], position.legal) == (0, (1, 4, 5, 12))


def test_the_highest_chip_wins_and_takes_go_clockwise_from_it():
    position = play(table(*HANDS), 1, 11, 3)
    assert [position["seat"], play(position, 1)["seat"], play(position, 3)["seat"]] == [1, 2, 0]


@pytest.mark.parametrize(("leader", "chips", "winner"), [(0, (10, 10, 3, 3), 0), (1, (10, 3, 3, 10), 1)])
def test_first_of_equal_chips_wins_the_trick(leader, chips, winner):
    assert play(table(*FOUR_HANDS, leader=leader), *chips)["seat"] == winner


def test_two_chips_of_one_value_are_one_move():
    position = play(table(*FOUR_HANDS), 9, 5, 9, 3)
    assert (position.view().table, position.legal) == ((3, 5, 9, 9), (5, 9))
    assert play(position, 9).legal == (5, 9)


def test_every_taker_must_take_red_while_there_is_one():
    position = play(table(*HANDS), 12, 6, 8)
    assert [position.legal, play(position, 8).legal, play(position, 6).legal] == [(6, 8), (6,), (12,)]


def test_with_no_red_on_the_table_any_chip_may_be_taken():
    assert play(table(*HANDS), 12, 2, 3).legal == (2, 3, 12)


def test_red_first_can_bind_only_the_winner():
    position = play(table(*HANDS, red_first="winner"), 12, 6, 8)
    assert [position.legal, play(position, 8).legal] == [(6, 8), (6, 12)]


def test_red_first_can_bind_nobody():
    assert play(table(*HANDS, red_first="nobody"), 12, 6, 8).legal == (6, 8, 12)


def test_the_winner_banks_and_leads_while_the_others_keep_their_take():
    position = play(table(*HANDS), 1, 11, 3, 3, 1, 11)
    assert (position["seat"], position.view().banked) == (1, ((3,), (), ()))
    assert hands_of(position) == [[4, 5, 11, 12], [2, 6, 7], [1, 8, 9, 10]]


def test_a_taken_chip_is_known_until_its_seat_plays_that_value():
    position = play(table(*FOUR_HANDS), 1, 10, 3, 12, 1, 10, 3, 12)
    assert (position["seat"], position.view().known) == (3, ((), (10,), (3,), (12,)))
    play(position, 3, 10, 2)  # seat 0 plays one of its two tens
    assert (position["seat"], position.view().known) == (2, ((12,), (), (), (3,)))


def test_the_round_ends_only_after_the_trick_that_empties_a_hand():
    position = table((12,), (2, 6, 7, 11), (3, 8, 9, 10), banked=[(1, 4, 5)])
    assert play(position, 12, 2, 3, 2, 3).round == 1
    assert play(position, 12).round == 2


def test_a_seat_that_loses_with_its_last_chip_plays_on():
    position = table((1,), (2, 6, 7, 11), (3, 8, 9, 10), banked=[(4, 5, 12)])
    assert play(position, 1, 2, 3, 1, 2, 3).round == 1


def test_the_highest_total_that_is_not_bust_earns_the_tile():
    assert after_last_trick((20, 21, 22)).scores == (0, 1, 0)


def test_the_limit_is_an_option():
    assert after_last_trick((20, 21, 22), limit=20).scores == (1, 0, 0)


def test_if_all_are_bust_the_highest_total_earns_the_tile():
    assert after_last_trick((22, 23, 24)).scores == (0, 0, 1)


def test_all_bust_can_favour_the_lowest_total():
    assert after_last_trick((22, 23, 24), all_bust="lowest").scores == (1, 0, 0)
    assert after_last_trick((19, 20, 24), all_bust="lowest").scores == (0, 1, 0)


def test_with_halving_a_total_over_the_limit_counts_half():
    assert after_last_trick((19, 20, 24), limit=19, over_limit="halved").scores == (1, 0, 0)
    assert after_last_trick((22, 23, 24), over_limit="halved", all_bust="lowest").scores == (0, 0, 1)


@pytest.mark.parametrize(("high", "tiles"), [(37, (1, 0, 0)), (38, (1, 0, 1)), (39, (0, 0, 1))])
def test_halves_are_not_rounded(high, tiles):
    rules = PlainRecord(GAME.options(over_limit="halved").record(3))
    standings = [standing(total, rules) for total in (19, 22, high)]
    assert tuple(int(each == max(standings)) for each in standings) == tiles


def test_the_views_rules_unpack_into_five_and_carry_over_limit_as_an_attribute():
    rules = make_view(hand=[1, 4, 5, 12], rules={"over_limit": "Halved"}).rules
    assert (*rules, rules.over_limit) == (3, 3, 21, "highest", "everyone", "halved")
    copies = pickle.loads(pickle.dumps(rules)), copy.deepcopy(rules), rules._replace(limit=5)
    assert [each.over_limit for each in copies] == ["halved"] * 3
    assert make_view(hand=[1, 4, 5, 12]).rules.over_limit == "bust"
    with pytest.raises(AttributeError):
        rules.over_limit = "bust"


def test_tied_seats_each_earn_a_tile():
    assert after_last_trick((20, 19, 20)).scores == (1, 0, 1)


def test_the_third_tile_ends_the_game():
    assert after_last_trick((21, 19, 20), tiles=(1, 2, 2)).legal
    end = after_last_trick((21, 19, 20), tiles=(2, 2, 0))
    assert (end.legal, end.winners, end.scores) == ((), (0,), (3, 2, 0))


def test_seats_that_reach_the_goal_together_share_the_win():
    assert after_last_trick((21, 19, 21), tiles=(2, 2, 2)).winners == (0, 2)


def test_the_goal_is_an_option():
    assert after_last_trick((21, 19, 20), tiles=(2, 0, 0), tiles_to_win=4).legal
    assert not after_last_trick((21, 19, 20), tiles_to_win=1).legal


def test_every_round_is_dealt_afresh():
    position = after_last_trick((20, 21, 22))
    view = position.view()
    assert (view.banked, view.known, view.history) == (((),) * 3, ((),) * 3, ())
    assert [len(hand) for hand in hands_of(position)] == [4, 4, 4]
    assert hands_of(position) != hands_of(dealt(GAME, 3))


def first_leaders(position):
    leaders = {}
    for _ in random_moves(position, 0):
        leaders.setdefault(position.round, position["seat"])
    return list(leaders.values())


@pytest.mark.parametrize("players", [3, 4])
def test_seat_0_leads_the_first_round_and_the_lead_moves_clockwise(players):
    assert first_leaders(dealt(GAME, players, tiles_to_win=6))[:6] == [lead % players for lead in range(6)]


def test_with_the_house_any_seat_leads_first_and_the_lead_moves_through_it():
    leads = {tuple(first_leaders(dealt(GAME, 2, deal))[:3]) for deal in range(20)}
    assert leads == {(0, 1, 2), (1, 2, 0), (2, 0, 1)}


def test_the_house_sits_last():
    position = table(*HANDS[:2], house=(9, 3, 10, 8))
    assert [position.view().house, play(position, 1).view().house] == [2, 1]


def test_the_house_plays_its_top_chip():
    assert play(table(*HANDS[:2], house=(9, 3, 10, 8)), 1, 2).legal == (9,)


def test_the_house_takes_the_lowest_allowed_chip_whether_or_not_it_won():
    assert play(table(*HANDS[:2], house=(9, 3, 10, 8)), 5, 2, 9).legal == (5,)
    assert play(table(*HANDS[:2], house=(3, 9, 10, 8)), 1, 11, 3, 3).legal == (1,)


def test_the_house_banks_what_it_wins():
    position = play(table(*HANDS[:2], house=(9, 3, 10, 8)), 5, 2, 9, 5, 9, 2, 3)
    assert (position.view().banked[2], hands_of(position)[2]) == ((5,), [10, 8])


def test_players_know_the_stacks_colours_and_what_went_under_it():
    position = play(table(*HANDS[:2], house=(3, 9, 10, 8)), 12, 2, 3, 2, 3, 12)
    position = play(position, 1, 11, 9, 9, 1, 11)
    view = position.view()
    assert hands_of(position)[2] == [10, 8, 12, 1]
    assert (view.house_under, view.reds[view.house], view.blues[view.house]) == ((12, 1), 1, 3)


@pytest.mark.parametrize(("tiles", "winner"), [((2, 1, 2), 0), ((0, 1, 2), 1)])
def test_if_the_house_is_first_the_player_with_more_tiles_wins(tiles, winner):
    end = after_last_trick((19, 20, 21), house=True, tiles=tiles)
    assert (end.legal, end.scores[2], end.winners) == ((), 3, (winner,))


def test_if_the_house_is_first_and_the_players_are_level_it_wins():
    assert after_last_trick((19, 20, 21), house=True, tiles=(1, 1, 2)).winners == (2,)


def test_a_player_who_reaches_the_goal_with_the_house_wins():
    assert after_last_trick((19, 21, 21), house=True, tiles=(2, 2, 2)).winners == (1,)


def test_two_players_who_reach_the_goal_with_the_house_share_the_win():
    assert after_last_trick((21, 21, 21), house=True, tiles=(2, 2, 2)).winners == (0, 1)
