"""Sets up turns of 216."""

import functools
from itertools import count

from sim.engine.jit import machine_code
from sim.games import get_game
from sim.games.dice216 import claim, claim_for_help, play_help
from sim.games.dice216.decks.cards import Deck, HelpDeck, Objective
from sim.games.dice216.dice import packed
from sim.games.dice216.rules import offer
from tests.games.dice216.referee import HELP
from tests.games.tables import dealt

GAME = get_game("216")


def card(kind, *faces, total=0, points=10, copies=1):
    return Objective(kind=kind, faces=faces, total=total, points=points, copies=copies)


def easy(points, copies=1):
    """Any roll meets it."""
    return card("sum_at_least", total=3, points=points, copies=copies)


def hard(points, copies=1):
    """Only 6 6 6 meets it."""
    return card("sum_is", total=18, points=points, copies=copies)


def deck(*objectives):
    return Deck(name="test", objectives=objectives)


def help_deck(*cards):
    return HelpDeck(name="test", copies=tuple(cards.count(known) for known in HELP))


def _offer(state, rules):
    offer(state[0], rules[0])


@functools.cache
def _offering():
    return machine_code.kernel(
        _offer, machine_code.array(GAME.state_dtype), machine_code.array(GAME.rules_dtype)
    )


def offer_again(position):
    _offering()(position.state, position.rules)
    return position


def with_dice(position, *dice):
    position.state["dice"] = packed(dice)
    return offer_again(position)


def turn(*display, dice=(1, 2, 4), pile=5, hand=(), scores=(), players=2, **options):
    """Seat 0's first roll. The pile holds `pile` cards of one point that only 6 6 6 meets."""
    cards = deck(*display, *[hard(1, copies=pile)] if pile else [])
    starts = (dealt(GAME, players, deal, deck=cards, display=len(display), **options) for deal in count())
    position = next(start for start in starts if start["display"][: len(display)] == [*range(len(display))])
    state = position.state[0]
    state["scores"][: len(scores)] = scores
    for held in hand:
        state["help_pile"][HELP[held].number] -= 1
        state["hands"][0, HELP[held].number] += 1
    state["help_left"] -= len(hand)
    state["help_counts"][0] += len(hand)
    return with_dice(position, *dice)


def take(position, slot=0, for_help=False):
    (shown,) = (shown for shown in position.view().display if shown.slot == slot)
    position.play(claim_for_help(shown) if for_help else claim(shown))
    return position


def use(position, held, die=0):
    position.play(play_help(HELP[held], die))
    return position
