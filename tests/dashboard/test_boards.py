"""What the drawn boards show, and what they keep from a seat."""

import html
import itertools
import random
import re
import sys

import numpy as np
import pytest

from dashboard import boards
from sim.engine.position import Position
from sim.games import get_game
from sim.games.chip_trick import chips
from sim.games.dice216.decks.files import parse_deck
from sim.games.dice216.kinds import KINDS
from tests.dashboard.runs import MARKUP

CHIPS, DICE = get_game("chip-trick"), get_game("216")
NAMES = ("ann", "bob", "cy", "di")


def play(game, players, **rules):
    """Each position of a random game with its move, and the last with None."""
    position, rng = Position.dealt(game, game.options(**rules).record(players), 5), random.Random(1)
    while position.legal:
        yield position.copy(), (move := rng.choice(position.legal))
        position.play(move)
    yield position, None


def draw(position, watcher, move=None, **more):
    return boards.draw(position, NAMES[: position["seats"]], watcher, move, **more)


def pictures(markup):
    return [html.unescape(label) for label in re.findall('aria-label="([^"]*)"', markup)]


def with_other_chips(position, watcher, move):
    """Two chips of one colour, neither of which the watcher has seen, change hands."""
    other, hands = position.copy(), position["hands"]
    unseen = [
        (seat, chip)
        for seat in range(position["seats"])
        for chip in chips.ascending(chips.without(hands[seat], position["known"][seat]))
        if seat != watcher and (seat, chip) != (position["seat"], move)
    ]
    for (first, a), (second, b) in itertools.combinations(unseen, 2):
        if first != second and a != b and chips.is_red(a) == chips.is_red(b):
            for seat, given, taken in ((first, a, b), (second, b, a)):
                other.state["hands"][0, seat] = chips.with_chip(chips.without_chip(hands[seat], given), taken)
            break
    if position["seats"] > position["players"]:
        stack = chips.without(other["hands"][2], other["known"][2])
        line = sorted(chips.ascending(stack), key=lambda chip: (position["seat"], chip) != (2, move))
        other.state["house_top"] = sum(chip << 4 * place for place, chip in enumerate(line))
    return other


def with_other_cards(position, watcher, move):
    other = position.copy()
    for seat in set(range(position["players"])) - {watcher}:
        other.state["hands"][0, seat] = np.roll(position["hands"][seat], 1)
    for pile in ("depth", "help_pile"):
        other.state[pile][0] = position[pile][::-1]
    return other


@pytest.mark.parametrize(
    ("game", "players", "rules", "reshuffled"),
    [
        (CHIPS, 4, {"tiles_to_win": 1}, with_other_chips),
        (CHIPS, 2, {"tiles_to_win": 2}, with_other_chips),
        (DICE, 3, {"starting_help": 3, "target": 30}, with_other_cards),
    ],
)
def test_a_seats_board_is_the_same_whatever_is_hidden_from_it(game, players, rules, reshuffled):
    differences = 0
    for (position, move), watcher in itertools.product(play(game, players, **rules), range(players)):
        other = reshuffled(position, watcher, move)
        other.state["key"], other.state["hand"] = 1, other.state["hands"][:, other["seat"]]
        if move is not None and watcher != position["seat"]:
            other.state["legal"] = 1 << move
        assert draw(other, watcher, move) == draw(position, watcher, move)
        differences += draw(other, None, move) != draw(position, None, move)
    assert differences > 10


@pytest.mark.parametrize(("players", "watcher"), [(4, None), (4, 1), (2, None), (2, 0)])
def test_every_chip_of_the_box_is_drawn_once_and_the_chosen_one_is_marked(players, watcher):
    for position, move in play(CHIPS, players, tiles_to_win=1):
        shown = pictures(draw(position, watcher, move))
        drawn = [found.groups() for label in shown if (found := re.search(r"(red|blue) (\d*)", label))]
        box = chips.ascending(chips.box(position["seats"]))
        assert sorted(colour for colour, _ in drawn) == sorted(("blue", "red")[chips.is_red(c)] for c in box)
        assert watcher is not None or sorted(int(value) for _, value in drawn) == list(box)
        chosen = [int(re.search(r"\d+", label)[0]) for label in shown if label.endswith("chosen")]
        assert chosen == [move] * (move is not None)


@pytest.mark.parametrize("players", [1, 2])
def test_the_dice_the_display_and_the_help_cards_are_those_of_the_position(players):
    for position, move in play(DICE, players, starting_help=2, target=40):
        markup, view = draw(position, 0, move), position.view()
        shown = pictures(markup)
        dice = [int(label[4]) for label in shown if label.startswith("die ")]
        assert dice == (list(view.dice) if position.legal and view.house != 0 else [])
        assert [int(points) for points in re.findall(r"(\d+) points", " ".join(shown))] == [
            card.points for card in view.display
        ]
        assert sum("help card" in label for label in shown) == sum(position["help_counts"])
        assert markup.partition('class="roll"')[2].count('class="pip"') == sum(dice)


def test_every_kind_of_card_is_drawn_and_names_stay_text():
    for kind, about in KINDS.items():
        faces, total = "1 2 3 4 5 6"[: 2 * about.face_counts[0]], "7" * about.has_total
        deck = parse_deck(f'name,kind,faces,total,points\n"{MARKUP}",{kind},{faces},{total},5'.encode(), "d")
        options = DICE.options(deck=deck, display=1)
        markup = boards.draw(Position.dealt(DICE, options.record(2), 1), (MARKUP, "b"), None, None, options)
        assert pictures(markup)[0].startswith(f"{MARKUP}, {about.words[:4]}")
        assert set(re.findall(r"</?(\w+)", markup)) == {"div"}


def test_a_game_without_a_drawing_is_told_in_words(monkeypatch):
    monkeypatch.setitem(sys.modules, "dashboard.boards.chip_trick", None)  # so that it is not found
    position, _ = next(play(CHIPS, 3))
    hand = "hand " + ", ".join(map(str, position.view().hand))
    assert hand in draw(position, 0)
    assert hand not in draw(position, 1)
    assert "tiles: 0" in draw(position, 1)
