"""Sampled help cards, piles and dice, against a count of the possibilities."""

import itertools
from collections import Counter

from sim import Rng
from sim.games.dice216 import claim, make_view, reroll, sample_state
from tests.games.dice216.positions import easy, help_deck, take, turn, use, with_dice
from tests.games.dice216.referee import HELP
from tests.games.tables import assert_drawn_evenly

FLIP, SIX, ONE = ("flip", 0), ("set", 6), ("set", 1)


def states(view, count):
    rng = Rng(1)
    return (sample_state(view, rng) for _ in range(count))


def held(state, seat):
    counts = state._record.hands[seat]
    return tuple(number for number, count in enumerate(counts) for _ in range(count))


def test_the_others_hold_any_help_cards_that_the_seat_has_not_seen():
    cards = help_deck(FLIP, FLIP, FLIP, SIX, SIX, ONE, ("add", 1))
    view = make_view(
        dice=(1, 2, 4),
        players=3,
        help_cards=["flip"],
        help_discards=[("add", 1)],
        help_counts=(1, 2, 1),
        rules={"help_deck": cards},
    )
    unseen = [HELP[card].number for card in (FLIP, FLIP, SIX, SIX, ONE)]
    possible = Counter((tuple(sorted(order[:2])), order[2:3]) for order in itertools.permutations(unseen))
    draws = []
    for state in states(view, 600):
        draws.append((held(state, 1), held(state, 2)))
        left = Counter(dict(enumerate(state._record.help_pile)))
        assert left + Counter(draws[-1][0] + draws[-1][1]) == Counter(unseen)
    assert_drawn_evenly(draws, possible)


def test_a_card_that_was_played_and_shuffled_back_is_only_with_a_seat_that_drew_since():
    cards = help_deck(FLIP, SIX, ONE)
    position = turn(easy(1), hand=[FLIP, SIX], players=4, help_deck=cards)
    state = position.state[0]
    state["help_pile"], state["help_left"], state["help_counts"][3] = 0, 0, 1
    state["hands"][3, HELP[ONE].number] = 1
    take(use(use(position, FLIP), SIX))
    take(with_dice(position, 6, 6, 6), for_help=True)  # from the discards, shuffled
    draws = [(held(state, 1), held(state, 3)) for state in states(position.view(), 100)]
    assert position["seat"] == 2
    assert_drawn_evenly(draws, {((HELP[card].number,), (HELP[ONE].number,)): 1 for card in (FLIP, SIX)})


def test_the_pile_lies_in_any_order():
    view = turn(easy(1), pile=3, perfect_bonus=0).view()
    orders = []
    for state in states(view, 120):
        order = []
        while len(order) < 3:
            card = state.mover_view().display[0]
            state._step(claim(card))  # whatever the dice show
            order.append(state.mover_view().display[0].number)
        orders.append(tuple(order))
    assert_drawn_evenly(orders, dict.fromkeys(itertools.permutations(card.number for card in view.pile), 1))


def test_the_dice_to_come_are_fresh():
    rolls = []
    for state in states(make_view(dice=(1, 1, 1)), 400):
        state.apply(reroll((1, 2)))
        rolls.append(state._record.dice)
    pairs = Counter(tuple(sorted(pair)) for pair in itertools.product(range(1, 7), repeat=2))
    assert_drawn_evenly(rolls, {1 | low << 3 | high << 6: ways for (low, high), ways in pairs.items()})
