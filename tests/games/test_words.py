import random
import re

import pytest

from sim.engine.position import Position, deal_key
from sim.games import chip_trick, dice216, get_game
from sim.games.chip_trick import words as chip_words
from sim.games.dice216 import words as dice_words
from sim.phrases import YOU

NAMES = ("ann", "bo", "cy")


def steps(name, players, deal, **rules):
    game, luck = get_game(name), random.Random(deal)
    after = Position.dealt(game, game.options(**rules).record(players), deal_key("words", deal))
    while after.legal:
        before, after, move = after, after.copy(), luck.choice(after.legal)
        after.play(move)
        yield before, move, after


def told(played, watcher):
    words, names = played[0][0].game.module("words"), NAMES[: played[0][0]["seats"]]
    lines = words.describe_start(played[0][0], names, watcher)
    for before, move, after in played:
        lines.append(f"{names[before['seat']]} {words.describe_move(before.view(), move)}.")
        lines += words.describe_sequel(before, move, after, names, watcher)
    return [*lines, words.describe_end(played[-1][2])]


def with_other_secrets(position):
    """Seat 0 could not tell it from `position`."""
    changed = position.copy()
    state = changed.state
    if position.game.name == "216":
        state["hands"][0, 1:] = state["hands"][0, 1:, ::-1].copy()
    else:
        state["hands"][0, 1:], state["house_top"] = 0b11110, 0x1234
    if position["seat"]:
        state["hand"] = state["hands"][0, position["seat"]]
    return changed


@pytest.mark.parametrize(
    ("name", "players", "rules"),
    [("chip-trick", 2, {}), ("chip-trick", 3, {}), ("216", 3, {"starting_help": 2})],
)
def test_what_a_seat_is_told_does_not_depend_on_what_it_cannot_see(name, players, rules):
    played = list(steps(name, players, 0, **rules))
    other = [(with_other_secrets(before), move, with_other_secrets(after)) for before, move, after in played]
    assert told(played, 0) == told(other, 0)
    assert told(played, None) != told(other, None)


@pytest.mark.parametrize("players", [2, 3])
def test_the_totals_told_add_up_to_the_box_and_decide_the_tiles(players):
    text = "\n".join(
        line for deal in range(5) for line in told(list(steps("chip-trick", players, deal)), None)
    )
    rounds = re.findall(r"((?:\w+ totals .*\n){3})(.*)\n(.*) a tile", text)
    assert len(rounds) >= 15
    for lines, reason, earners in rounds:
        totals = {name: int(total) for name, total in re.findall(r"(\w+) totals (\d+)", lines)}
        safe = [total for total in totals.values() if total <= 21]
        assert (sum(totals.values()), lines.count("bust")) == (78, 3 - len(safe))
        assert reason.startswith("The highest total" if safe else "Everyone is over 21, so the highest")
        assert reason.endswith(f" is {max(safe or totals.values())}.")
        best = [name for name in NAMES if totals[name] == max(safe or totals.values())]
        assert [name for name in NAMES if name in earners.split("earn")[0]] == best


@pytest.mark.parametrize("players", [1, 3])
def test_the_claims_told_add_up_to_the_scores(players):
    played = list(steps("216", players, 1))
    text = "\n".join(told(played, None))
    for name, score in zip(NAMES, played[-1][2].scores, strict=False):
        claims = re.findall(rf'{name} (?:claims|takes) ".*" \((\d+)\)(?:, perfect, for (\d+) bonus)?', text)
        assert sum(int(points) + int(bonus or 0) for points, bonus in claims) == score
    assert text.endswith("the target of 100 is reached." if players == 1 else "the target of 100 is passed.")


def test_moves_are_told_as_a_player_would():
    won = chip_trick.make_view(hand=(1, 2, 5), table=(3, 7, 12), taking=True)
    assert chip_words.describe_move(won, 7) == "takes red 7 and banks it"
    assert chip_words.describe_move(chip_trick.make_view(hand=(1, 2, 5, 6)), 2) == "leads blue 2"
    view = dice216.make_view(dice=(2, 3, 5), help_cards=["flip"])
    assert dice_words.describe_move(view, dice216.reroll((0, 2))) == "rerolls the 2 and the 5"
    assert dice_words.describe_move(view, dice216.play_help(view.help_cards[0], 1)) == 'plays "flip" on the 3'


def test_a_person_is_offered_moves_in_the_imperative():
    won = chip_trick.make_view(hand=(1, 2, 5), table=(3, 7, 12), taking=True)
    assert chip_words.describe_own_move(won, 7) == "take red 7 and bank it"
    view = dice216.make_view(dice=(2, 3, 5))
    assert dice_words.describe_own_move(view, dice216.reroll((0, 2))) == "reroll the 2 and the 5"
    passing = dice_words.describe_own_move(view, dice216.PASS), dice_words.describe_move(view, dice216.PASS)
    assert passing == ("pass", "passes")


@pytest.mark.parametrize(
    ("name", "verbs"),
    [("chip-trick", {"are", "win", "total", "earn", "and"}), ("216", {"are", "roll", "have", "draw"})],
)
def test_words_speak_to_the_person(name, verbs):
    lines, names, words = [], (YOU, "bo", "cy"), get_game(name).module("words")
    for deal in range(20):
        played = list(steps(name, 3, deal, **({"starting_help": 1} if name == "216" else {})))
        lines += words.describe_start(played[0][0], names, 0)
        lines += [line for step in played for line in words.describe_sequel(*step, names, 0)]
    assert {line.split()[1] for line in lines if line.lower().startswith("you ")} == verbs
    assert [line for line in lines if "On display" in line or "turns up" in line] == []


def test_with_halving_a_total_is_told_with_what_it_counts():
    text = "\n".join(told(list(steps("chip-trick", 3, 0, over_limit="halved")), None))
    halves = re.findall(r"totals (\d+): counts as ([\d.]+)\.\n", text)
    assert {float(count) * 2 - int(total) for total, count in halves} == {0}
    assert "bust" not in text


def test_a_card_is_told_by_its_designers_name():
    game = get_game("216")
    deck = {
        "name": "mine",
        "objectives": [{"name": "Lucky", "kind": "sum_is", "total": 7, "points": 9, "copies": 9}],
    }
    words, played = game.words(game.options(deck=deck)), list(steps("216", 1, 0, deck=deck))
    lines = words.describe_start(played[0][0], NAMES[:2], None)
    lines += [words.describe_move(before.view(), move) for before, move, _ in played]
    lines += [line for step in played for line in words.describe_sequel(*step, NAMES[:2], None)]
    text = " ".join(lines)
    assert text.count('"Lucky" (sum 7, 9 points)') == text.count("sum 7") > 9
