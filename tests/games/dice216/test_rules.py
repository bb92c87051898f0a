import pytest

from sim.errors import AleaError
from sim.games.dice216 import PASS, help_card_of, is_claim, is_help, is_reroll, reroll, slot_of, takes_help
from tests.games.dice216.positions import GAME, card, deck, easy, hard, help_deck, take, turn, use, with_dice
from tests.games.tables import dealt, outcomes, play, random_moves

PLUS, FLIP, SIX = ("add", 1), ("flip", 0), ("set", 6)
REROLL_ONE, REROLL_ALL = ("reroll_one", 0), ("reroll_all", 0)


def claimable(position):
    return sorted({slot_of(move) for move in position.legal if is_claim(move)})


def shown_points(position):
    return {shown.slot: shown.points for shown in position.view().display}


def house_moves(position):
    while position.legal and position["seat"] == 1:
        position.play(*position.legal)
    return position


def test_four_of_70_objectives_are_laid_out_and_seat_0_starts_with_an_empty_hand():
    view = dealt(GAME, 3).view()
    assert (len(view.display), len(view.pile), len(view.help_deck)) == (4, 66, 30)
    assert (view.seat, view.help_counts, view.scores) == (0, (0, 0, 0), (0, 0, 0))


def test_dice_are_always_ascending():
    position = dealt(GAME, 2, starting_help=5)
    for _ in random_moves(position, 0):
        assert list(position.view().dice) == sorted(position.view().dice)


def test_any_dice_may_be_rerolled_once():
    position = turn(hard(9), dice=(1, 2, 4))
    assert sum(map(is_reroll, position.legal)) == 7
    assert {1, 4} <= set(play(position, reroll((1,))).view().dice)
    assert position.legal == (PASS,)


def test_only_a_met_card_may_be_claimed_and_one_claim_ends_the_turn():
    position = turn(card("contains", 1, 2), card("pair"), easy(7), dice=(1, 2, 4), perfect_bonus=0)
    assert claimable(position) == [0, 2]
    assert (take(position, 2).scores, position["seat"]) == ((7, 0), 1)


def test_the_turn_passes_clockwise():
    position = turn(easy(5), easy(5), easy(5), players=3)
    assert [take(position, slot)["seat"] for slot in range(3)] == [1, 2, 0]


def test_a_perfect_claim_may_score_the_bonus():
    assert take(turn(easy(7))).scores == (10, 0)
    assert take(turn(easy(7), perfect_bonus=5)).scores == (12, 0)


def test_a_perfect_claim_may_take_a_help_card_instead():
    position = take(turn(easy(7)), for_help=True)
    assert (position.scores, position["help_counts"][:2]) == ((7, 0), [1, 0])


def test_a_claim_after_a_reroll_or_a_help_card_is_not_perfect():
    for position in play(turn(easy(7)), reroll((0,))), use(turn(easy(7), hand=[PLUS]), PLUS):
        assert not any(map(takes_help, position.legal))
        assert take(position).scores == (7, 0)


def test_hands_have_no_limit_and_only_their_sizes_are_public():
    view = take(turn(easy(7), starting_help=14), for_help=True).view()
    assert (view.help_counts, len(view.help_cards)) == ((14, 15), 14)


def test_help_cards_are_played_one_at_a_time_and_then_discarded():
    position = turn(hard(9), dice=(1, 2, 5), hand=[PLUS, FLIP, SIX])
    assert use(position, FLIP, 0).view().dice == (2, 5, 6)
    assert use(position, PLUS, 1).view().dice == (2, 6, 6)
    assert use(position, SIX, 0).view().dice == (6, 6, 6)
    view = take(position).view()
    assert ([used.kind for used in view.help_discards], view.help_counts) == (["add", "set", "flip"], (0, 0))


def test_the_history_keeps_a_rounds_latest_48_moves():
    position = turn(hard(9), hand=[FLIP] * 49 + [PLUS], help_deck=help_deck(*[FLIP] * 49, PLUS))
    for held in [PLUS] + [FLIP] * 48:
        use(position, held)
    assert [help_card_of(event.move).kind for event in position.view().history] == ["flip"] * 48


def test_a_help_card_gives_up_the_free_reroll():
    assert use(turn(hard(9), hand=[PLUS]), PLUS).legal == (PASS,)


def test_a_help_card_may_follow_the_free_reroll():
    position = play(turn(hard(9), hand=[PLUS]), reroll((0,)))
    assert [help_card_of(move).kind for move in position.legal if is_help(move)] == ["add"] * 3


def test_a_player_who_can_claim_may_not_pass():
    assert PASS not in turn(easy(7)).legal
    assert PASS not in play(turn(easy(7)), reroll((0,))).legal


def test_passing_needs_no_reroll_and_costs_nothing():
    position = play(turn(hard(9), scores=(5, 0)), PASS)
    assert (position.scores, position["seat"], shown_points(position)) == ((5, 0), 1, {0: 9})


def test_an_empty_help_pile_is_rebuilt_from_the_discards():
    position = turn(easy(7), easy(7), hand=[FLIP], help_deck=help_deck(FLIP))
    take(take(use(position, FLIP)), 1, for_help=True)
    assert (position.view().help_discards, position.view().help_counts) == ((), (0, 1))


def test_discards_stay_out_while_the_help_pile_lasts():
    position = turn(easy(7), easy(7), hand=[FLIP], help_deck=help_deck(FLIP, SIX))
    take(take(use(position, FLIP)), 1, for_help=True)
    assert [used.kind for used in position.view().help_discards] == ["flip"]


def test_with_no_help_card_left_only_the_points_can_be_chosen():
    position = turn(easy(7), hand=[FLIP], help_deck=help_deck(FLIP))
    assert (claimable(position), any(map(takes_help, position.legal))) == ([0], False)


def test_a_slot_is_refilled_in_place_and_stays_empty_once_the_pile_is():
    position = turn(easy(5), easy(6), easy(7), pile=1, players=3)
    assert shown_points(take(position, 1)) == {0: 5, 1: 1, 2: 7}
    assert shown_points(take(position, 0)) == {1: 1, 2: 7}


def test_exactly_the_target_does_not_end_the_game():
    assert take(take(turn(easy(7), easy(7), scores=(90, 0))), 1).round == 2


def test_more_than_the_target_ends_the_game_after_the_last_seat():
    position = take(turn(easy(7), easy(20), scores=(91, 80)))
    assert position["seat"] == 1
    assert (take(position, 1).legal, position.scores, position.winners) == ((), (101, 103), (1,))


def test_the_target_is_an_option():
    assert take(take(turn(easy(7), easy(7), scores=(140, 0), target=150)), 1).legal


def test_drawing_the_piles_last_card_ends_the_game_after_the_round():
    assert take(take(turn(easy(7), easy(8), pile=3)), 1).round == 2
    assert take(take(turn(easy(7), easy(8), pile=2)), 1).legal == ()


def test_tied_players_share_the_win():
    assert take(take(turn(easy(7), easy(7), scores=(95, 95))), 1).winners == (0, 1)


def test_max_rounds_scores_the_game_as_it_stands_and_says_so():
    assert take(take(turn(easy(7), easy(8), max_rounds=1)), 1).winners == (1,)
    played = outcomes(GAME, ["hasty", "hasty"], 10, max_rounds=2)
    assert set(played["ending"]) == {1 << GAME.endings.index("cut_short")}
    assert not outcomes(GAME, ["hasty", "hasty"], 10)["ending"].any()


def test_starting_help_is_dealt_to_players_and_not_to_the_house():
    assert dealt(GAME, 1, starting_help=3).view().help_counts == (3, 0)
    with pytest.raises(AleaError, match="needs 36 help cards"):
        dealt(GAME, 6, starting_help=6)


OBJECTIVES = {
    "contains needs every face": (card("contains", 1, 2), (1, 2, 6), (1, 1, 3)),
    "contains needs two dice for a face listed twice": (card("contains", 2, 2), (2, 2, 5), (1, 2, 5)),
    "a triple is no pair": (card("pair"), (3, 3, 4), (3, 3, 3)),
    "triple": (card("triple"), (3, 3, 3), (3, 3, 4)),
    "the face is not the pair": (card("pair_and_face", 4), (3, 3, 4), (3, 4, 4)),
    "a triple of the face is a pair and that face": (card("pair_and_face", 4), (4, 4, 4), (3, 3, 3)),
    "pair and opposite": (card("pair_and_opposite"), (2, 5, 5), (2, 2, 4)),
    "excludes": (card("excludes", 1, 2), (3, 4, 6), (2, 4, 6)),
    "sum is": (card("sum_is", total=9), (2, 3, 4), (2, 4, 4)),
    "sum at least": (card("sum_at_least", total=9), (2, 3, 4), (2, 3, 3)),
    "sum at most": (card("sum_at_most", total=9), (2, 3, 4), (2, 4, 4)),
    "two make the third": (card("two_make_third"), (2, 3, 5), (2, 3, 6)),
    "a straight does not wrap": (card("straight"), (4, 5, 6), (1, 5, 6)),
    "sum with face": (card("sum_with_face", 2, total=9), (2, 3, 4), (3, 3, 3)),
    "listed rolls in any order": (card("rolls", 1, 1, 2, 6, 3, 3), (3, 3, 6), (1, 2, 6)),
}


@pytest.mark.parametrize(("objective", "meeting", "missing"), OBJECTIVES.values(), ids=OBJECTIVES)
def test_objective(objective, meeting, missing):
    assert claimable(turn(objective, dice=meeting)) == [0]
    assert claimable(turn(objective, dice=missing)) == []


TURNS_OF_1_3_6 = {
    "add one": (("add", 1), 1, (1, 4, 6)),
    "subtract two": (("add", -2), 2, (1, 3, 4)),
    "6 plus 1 is 1": (("add", 1), 2, (1, 1, 3)),
    "6 plus 2 is 2": (("add", 2), 2, (1, 2, 3)),
    "1 minus 1 is 6": (("add", -1), 0, (3, 6, 6)),
    "1 minus 2 is 5": (("add", -2), 0, (3, 5, 6)),
    "set": (("set", 2), 2, (1, 2, 3)),
    "flip": (FLIP, 1, (1, 4, 6)),
}


@pytest.mark.parametrize(("held", "die", "after"), TURNS_OF_1_3_6.values(), ids=TURNS_OF_1_3_6)
def test_help_card(held, die, after):
    assert use(turn(hard(9), dice=(1, 3, 6), hand=[held]), held, die).view().dice == after


@pytest.mark.parametrize(("held", "outcomes"), [(REROLL_ONE, 6), (REROLL_ALL, 56)])
def test_help_cards_reroll_one_die_or_all_three(held, outcomes):
    options = {"starting_help": 1, "help_deck": help_deck(held, held)}
    starts = (with_dice(dealt(GAME, 2, deal, **options), 1, 3, 6) for deal in range(2000))
    assert len({use(start, held)["dice"] for start in starts}) == outcomes


def test_the_house_takes_the_most_points_without_a_bonus_and_the_display_is_refilled():
    position = house_moves(take(turn(easy(5), hard(8), hard(9), players=1)))
    assert (position.scores, shown_points(position), position.round) == ((8, 9), {0: 1, 1: 8, 2: 1}, 2)


def test_the_house_takes_twice_after_a_pass():
    assert house_moves(play(turn(hard(5), hard(8), hard(9), players=1), PASS)).scores == (0, 17)


def test_of_equal_cards_the_house_takes_the_lowest_slot():
    position = house_moves(take(turn(easy(5), hard(9), hard(9), players=1)))
    assert shown_points(position) == {0: 1, 1: 1, 2: 9}


def test_solo_ends_when_the_player_reaches_the_target_before_the_house_takes():
    end = take(turn(easy(7), hard(9), players=1, scores=(90, 99)))
    assert (end.legal, end.scores, end.winners) == ((), (100, 99), (0,))


def test_solo_ends_between_the_houses_two_takes():
    end = house_moves(play(turn(hard(8), hard(9), players=1, scores=(0, 91)), PASS))
    assert (end.legal, end.scores, end.winners) == ((), (0, 100), (1,))


def test_an_empty_pile_ends_solo_after_the_houses_take_and_a_tie_is_the_houses():
    end = house_moves(take(turn(easy(7), hard(10), players=1, pile=1)))
    assert (end.legal, end.scores, end.winners) == ((), (10, 10), (1,))


def test_the_house_takes_nothing_from_an_empty_display():
    end = take(dealt(GAME, 1, deck=deck(easy(7)), display=1))
    assert (end.legal, end.scores, end.winners) == ((), (10, 0), (0,))
