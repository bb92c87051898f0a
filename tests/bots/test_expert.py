import functools
import inspect
from itertools import product

import numpy as np
import pytest

from sim.engine.play import Fixtures, play_games
from sim.engine.sample import sample_rows
from sim.games.dice216 import (
    PASS,
    claim,
    claim_for_help,
    dice_after,
    help_card_of,
    is_claim,
    is_help,
    is_reroll,
    make_view,
    meets,
    play_help,
    reroll,
)
from sim.players.builtin import builtins, inline_policy
from tests.games.dice216.positions import GAME, card, deck, easy, hard, help_deck
from tests.games.tables import outcomes, wins

expert = builtins(GAME)["expert"].function
SOURCE = inspect.getmodule(expert)


def naive_values(view, outlook, values, first, second):
    """Of each legal move, by recursion over ordered rolls."""
    display = sorted(view.display, key=lambda own: -own.points)
    merits = {"reroll_one": SOURCE.ONE_DIE_WORTH, "reroll_all": SOURCE.ALL_DICE_WORTH}

    @functools.cache
    def mean(dice, hand, prices):
        rolls = list(product(*([die] if die else range(1, 7) for die in dice)))
        return sum(best(tuple(sorted(roll)), hand, prices) for roll in rolls) / len(rolls)

    def helped(dice, move, hand, prices):
        played = help_card_of(move)
        rest = hand[: hand.index(played)] + hand[hand.index(played) + 1 :] if prices[1:] else ()
        return mean(dice_after(dice, move), rest, prices[1:]) - prices[0] * merits.get(played.kind, 1)

    @functools.cache
    def best(dice, hand, prices):
        claims = [values[1 + place, 0] for place, own in enumerate(display) if meets(dice, own)]
        moves = {play_help(held, position) for held in hand for position in range(3)}
        return max((claims or [values[0, 0]]) + [helped(dice, move, hand, prices) for move in moves])

    found = {PASS: values[0, 0]}
    for place, own in enumerate(display):
        found[claim(own)], found[claim_for_help(own)] = values[1 + place, 1:]
    for move in view.legal:
        if is_reroll(move):
            found[move] = mean(dice_after(view.dice, move), tuple(view.help_cards), (first, second))
        elif is_help(move):
            found[move] = helped(view.dice, move, tuple(view.help_cards), (first, second))
    return {move: found[move] for move in view.legal}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"starting_help": 4, "target": 15, "display": 2},
        {"starting_help": 2, "target": 15, "display": 8},
        {"starting_help": 5, "target": 9, "help_deck": help_deck(*[("reroll_one", 0), ("add", 1)] * 5)},
        {"starting_help": 3, "target": 9, "help_deck": help_deck(*[("reroll_all", 0), ("flip", 0)] * 3)},
    ],
)
def test_the_expectimax_agrees_with_a_naive_recursion(options):
    rules, random = GAME.options(**options).record(2), np.random.default_rng(5)
    for view in GAME.views(sample_rows(GAME, rules, 2, 40), rules):
        # Arbitrary values also make passing the best end of some turns.
        values, prices = random.random((1 + len(view.display), 3)), random.random(2) / 8
        outlook = SOURCE.outlook_of(view)
        for ratings in ((values, *prices), SOURCE.ratings(view, outlook)):
            naive = naive_values(view, outlook, *ratings)
            move, value = SOURCE.best_move(view, outlook, *ratings)
            assert value == pytest.approx(max(naive.values()), abs=1e-12)
            assert value == pytest.approx(naive[move], abs=1e-12)


def objective(kind, points, *faces, total=0):
    return {"kind": kind, "points": points, "faces": faces, "total": total}


PAIR, TRIPLE, STRAIGHT = objective("pair", 5), objective("triple", 12), objective("straight", 8)


def test_it_takes_a_help_card_early_and_the_points_in_the_last_round():
    early = make_view(dice=(2, 3, 4), display=[STRAIGHT, TRIPLE, PAIR])
    late = make_view(dice=(2, 3, 4), display=[STRAIGHT, TRIPLE, PAIR], scores=(92, 101), seat=1, round=11)
    assert expert(early, None) == claim_for_help(early.display[0])
    assert expert(late, None) == claim(late.display[0])


@pytest.mark.parametrize(
    "position",
    [
        {"rules": {"perfect_bonus": 20}},
        {"help_cards": [("set", face) for face in (1, 2, 3, 4, 5, 6) * 2]},
        {"rules": {"max_rounds": 1}},
    ],
)
def test_it_takes_the_points_where_they_outweigh_a_help_card(position):
    view = make_view(dice=(4, 4, 4), display=[TRIPLE, STRAIGHT, PAIR], **position)
    assert expert(view, None) == claim(view.display[0])


def test_it_keeps_a_help_card_from_a_small_gain_unless_that_wins():
    position = {"dice": (2, 2, 3), "display": [PAIR, objective("straight", 6)], "can_reroll": False}
    early = make_view(**position, help_cards=[("set", 4)])
    late = make_view(**position, help_cards=[("set", 4)], scores=(96, 101), seat=1, round=11)
    assert expert(early, None) == claim(early.display[0])
    assert dice_after(late.dice, expert(late, None)) == (2, 3, 4)


def test_it_plays_a_help_card_that_pays_only_with_a_second():
    position = {"dice": (1, 3, 6), "display": [objective("triple", 30)], "can_reroll": False}
    assert is_help(expert(make_view(**position, help_cards=["flip", ("set", 6)]), None))
    assert expert(make_view(**position, help_cards=["flip"]), None) == PASS


def test_it_gives_up_a_claim_that_would_lose_for_a_chance_to_win():
    position = {"dice": (1, 4, 4), "display": [PAIR, TRIPLE], "seat": 1}
    assert is_claim(expert(make_view(**position), None))
    assert expert(make_view(**position, scores=(92, 102), round=11), None) == reroll((0,))


def test_it_draws_the_last_card_only_when_ahead():
    position = {"dice": (4, 4, 4), "display": [TRIPLE], "seat": 1, "pile_size": 1, "round": 8}
    assert is_claim(expert(make_view(**position, scores=(50, 60)), None))
    assert is_reroll(expert(make_view(**position, scores=(44, 60)), None))


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_equal_cards_it_leaves_the_harder_one(order):
    display = [objective("sum_at_least", 8, total=9), objective("triple", 8)][::order]
    view = make_view(dice=(4, 4, 4), display=display, can_reroll=False)
    assert expert(view, None) == claim(view.display[::order][0])


def test_it_takes_fewer_points_to_deny_the_next_seat_an_easy_win():
    display = [objective("triple", 13), objective("sum_at_least", 12, total=4)]
    view = make_view(dice=(4, 4, 4), display=display, can_reroll=False, scores=(89, 92), round=11)
    assert expert(view, None) == claim(view.display[1])


def test_in_solo_it_goes_for_the_card_with_which_the_house_would_win():
    position = {"dice": (1, 4, 4), "display": [PAIR, objective("triple", 15)], "players": 1, "round": 10}
    assert is_claim(expert(make_view(**position, scores=(92, 86)), None))
    assert expert(make_view(**position, scores=(80, 86)), None) == reroll((0,))


def test_it_passes_when_the_display_is_empty():
    rules = GAME.options(deck=deck(easy(3, copies=4))).record(6)
    views = [view for view in GAME.views(sample_rows(GAME, rules, 6, 60), rules) if not view.display]
    assert {expert(view, None) for view in views} == {PASS}


def test_its_play_does_not_depend_on_the_unit_of_points():
    def moves(unit):
        cards = [
            own.model_copy(update={"points": unit * own.points}) for own in GAME.options().deck.objectives
        ]
        rules = GAME.options(deck=deck(*cards), target=100 * unit, perfect_bonus=3 * unit).record(2)
        return [expert(view, None) for view in GAME.views(sample_rows(GAME, rules, 2, 200), rules)]

    assert moves(1) == moves(50)


LOPSIDED = deck(
    easy(1, 9), card("pair", points=30, copies=20), card("straight", points=90, copies=20), hard(400, 5)
)


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (2, {}),
        (4, {}),
        (6, {}),
        (2, {"deck": LOPSIDED, "target": 600}),
        (2, {"display": 1, "target": 40}),
        (3, {"display": 8, "starting_help": 3, "target": 50}),
    ],
)
def test_it_wins_more_than_its_share_among_tacticians(players, options):
    games, policies = np.arange(6000), [inline_policy(GAME, name) for name in ("tactician", "expert")]
    own = np.arange(players) == (games % players)[:, None]
    fixtures = Fixtures(games, games // players, own)
    played = play_games(GAME, GAME.options(**options).record(players), "tests", fixtures, policies).outcomes
    by_deal = wins(played, players)[own].reshape(-1, players).mean(axis=1)
    assert not played["fault"].any()
    assert by_deal.mean() - 1 / players > 4 * by_deal.std() / np.sqrt(len(by_deal))


def test_it_wins_solo_more_often_than_tactician():
    own, other = (wins(outcomes(GAME, [name], 12_000), 2)[:, 0] for name in ("expert", "tactician"))
    assert (own - other).mean() > 4 * (own - other).std() / np.sqrt(len(own))
