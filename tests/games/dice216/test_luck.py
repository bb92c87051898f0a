from collections import Counter
from itertools import permutations, product

import pytest

from sim.games.dice216 import PASS, is_claim, reroll
from sim.games.dice216.decks.files import stand_in_deck, stand_in_help_deck
from sim.games.dice216.dice import packed
from tests.games.dice216.positions import GAME, card, deck, easy, hard, help_deck, take, use, with_dice
from tests.games.tables import assert_drawn_evenly, dealt, many_starts, play, random_moves

ROLLS = Counter(packed(sorted(dice)) for dice in product(range(1, 7), repeat=3))
REROLL_ALL = ("reroll_all", 0)


def test_first_rolls_are_even():
    assert_drawn_evenly(many_starts(GAME, 2, 10_000)["dice"].tolist(), ROLLS)


def test_every_roll_of_a_game_is_even_and_independent_of_the_one_before():
    options = {
        "starting_help": 4,
        "help_deck": help_deck(*[REROLL_ALL] * 8),
        "deck": deck(hard(1, copies=20)),
    }
    games = []
    for deal in range(1200):
        position, rolls = dealt(GAME, 2, deal, **options), []
        for _ in range(3):
            rolls += [position["dice"], play(position, reroll((0, 1, 2)))["dice"]]
            rolls += [use(position, REROLL_ALL)["dice"], use(position, REROLL_ALL)["dice"]]
            position.play(position.legal[0])
        games.append(rolls)
    assert_drawn_evenly((roll for rolls in games for roll in rolls), ROLLS)
    repeat = sum(count**2 for count in ROLLS.values())
    for gap in (1, 4, 8):  # the next roll, the next seat's, the next round's
        same = (rolls[at] == rolls[at + gap] for rolls in games for at in range(12 - gap))
        assert_drawn_evenly(same, {True: repeat, False: 216**2 - repeat})


@pytest.mark.parametrize("die", range(3))
def test_a_rerolled_die_is_even(die):
    after = (play(with_dice(dealt(GAME, 2, deal), 2, 2, 2), reroll((die,)))["dice"] for deal in range(1200))
    assert_drawn_evenly(after, {packed(sorted((2, 2, face))): 1 for face in range(1, 7)})


def test_every_order_of_a_pile_is_equally_likely():
    cards = deck(easy(1, copies=2), hard(2), card("pair"), card("triple"))
    orders = many_starts(GAME, 2, 12_000, deck=cards, display=5)["display"][:, :5].tolist()
    assert_drawn_evenly(map(tuple, orders), dict.fromkeys(permutations(range(5)), 1))


def test_any_stand_in_objective_comes_first_equally_often():
    assert_drawn_evenly(many_starts(GAME, 2, 14_000)["display"][:, 0].tolist(), dict.fromkeys(range(70), 1))


def test_help_cards_are_drawn_as_from_a_shuffled_pile():
    copies = stand_in_help_deck().copies
    pairs = {(a, b): copies[a] * (copies[b] - (a == b)) for a, b in product(range(13), repeat=2)}
    hands = many_starts(GAME, 2, 20_000, starting_help=1)["hands"][:, :2].argmax(axis=2)
    assert_drawn_evenly(map(tuple, hands.tolist()), pairs)


def luck_met(position, seed):
    """Each turn's first roll, and the cards in the order of their drawing."""
    rolls, drawn = {}, {}
    for _ in random_moves(position, seed):
        rolls.setdefault((position.round, position["seat"]), position["dice"])
        drawn |= dict.fromkeys(position["display"][: position.rules["display"][0]])
    return rolls, list(drawn)


def test_no_choice_option_or_table_size_shifts_later_rolls_or_cards():
    rolls, drawn = luck_met(dealt(GAME, 2), seed=1)
    other_rolls, other_drawn = luck_met(dealt(GAME, 3, target=300, starting_help=4, display=6), seed=2)
    assert len(rolls) > 20
    assert rolls.items() <= other_rolls.items()
    assert drawn == other_drawn[: len(drawn)]


def test_a_reroll_does_not_depend_on_earlier_turns():
    quick = play(with_dice(dealt(GAME, 2, deck=deck(hard(1, copies=9))), 1, 2, 3), PASS)
    slow = play(dealt(GAME, 2, deck=deck(easy(1, copies=9))), reroll((0, 1)))
    assert play(quick, reroll((0, 1, 2)))["dice"] == play(take(slow), reroll((0, 1, 2)))["dice"]


def order_of(objectives, deal):
    """Plays until the whole pile has been seen."""
    cards = deck(*objectives)
    position, drawn = dealt(GAME, 2, deal, deck=cards, target=100_000, max_rounds=10_000), {}
    drawn |= dict.fromkeys(position["display"][:4])
    while position.legal:
        position.play(next(filter(is_claim, position.legal), PASS))
        drawn |= dict.fromkeys(position["display"][:4])
    return [cards.cards[number] for number in drawn]


@pytest.mark.parametrize("deal", range(3))
def test_adding_changing_or_removing_a_card_leaves_the_order_of_the_others_alone(deal):
    first, *others = stand_in_deck().objectives
    repriced = first.model_copy(update={"points": 30})

    def among_others(objectives):
        return [drawn for drawn in order_of(objectives, deal) if drawn in others]

    order = among_others([first, *others])
    assert len(order) == 69
    for changed in (
        [easy(2), first, *others],
        [card("contains", 3, 4), *others],
        others,
        [first, *others[::-1]],
    ):
        assert among_others(changed) == order
    assert order_of([repriced, *others], deal).index(repriced) == order_of([first, *others], deal).index(
        first
    )
