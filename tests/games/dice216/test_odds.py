import functools
import json
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path

import pytest

from sim.engine.jit.decisions import compile_decision
from sim.engine.sample import sample_rows
from sim.games.dice216 import (
    Card,
    chance_in_turn,
    chance_to_meet,
    chance_with_reroll,
    dice_after,
    make_view,
    meets,
    outcomes,
    reroll,
    reroll_value,
)
from tests.games.dice216.positions import GAME, card

OBJECTIVES = json.loads(Path(__file__).with_name("objective_figures.json").read_text())["rows"]
ANY_DICE = list(combinations_with_replacement(range(7), 3))


def shown(objective):
    return Card(objective.points, objective.kind, objective.faces, objective.total, 0, 0, objective.rolls)


def rolled(dice):
    return list(product(*([die] if die else range(1, 7) for die in dice)))


def mean(values):
    values = list(values)
    return Fraction(sum(values), len(values))


@pytest.mark.parametrize("row", OBJECTIVES, ids=lambda row: f"{row['kind']} {row['faces']} {row['total']}")
def test_the_odds_of_an_objective_match_the_figures(row):
    objective = shown(card(row["kind"], *row["faces"], total=row["total"] or 0))
    assert chance_to_meet((0, 0, 0), objective) == row["rolls"] / 216
    assert chance_in_turn(objective) == pytest.approx(row["one_turn"], abs=0.5e-6 + 1e-12)


def test_outcomes_are_those_of_rolling_each_zero():
    for dice in product(range(7), repeat=3):
        counts = Counter(tuple(sorted(roll)) for roll in rolled(dice))
        assert sorted(outcomes(dice)) == sorted(
            (roll, ways / counts.total()) for roll, ways in counts.items()
        )


def test_the_outcomes_of_three_dice_are_in_the_order_of_a_cards_bits():
    for bit, outcome in enumerate(outcomes((0, 0, 0))):
        assert card("rolls", *outcome.dice).rolls == 1 << bit


@pytest.mark.parametrize(
    "objective",
    [card("straight"), card("pair"), card("sum_at_least", total=13), card("rolls", 1, 1, 2, 3, 3, 6)],
    ids=lambda objective: objective.kind,
)
def test_chances_from_any_dice_match_a_count(objective):
    objective = shown(objective)

    @functools.cache
    def counted(dice):
        return mean(meets(roll, objective) for roll in rolled(dice))

    for dice in ANY_DICE:
        best = mean(max(map(counted, product(*((die, 0) for die in roll)))) for roll in rolled(dice))
        assert chance_to_meet(dice[::-1], objective) == float(counted(dice))
        assert chance_with_reroll(dice[::-1], objective) == float(best)


def test_a_moves_value_is_the_mean_of_the_best_card_met():
    rules = GAME.options(display=8, starting_help=3).record(2)
    for view in GAME.views(sample_rows(GAME, rules, 2, 25), rules):
        for move in view.legal:
            rolls = rolled(dice_after(view.dice, move))
            best = (max(own.points * meets(roll, own) for own in view.display) for roll in rolls)
            assert reroll_value(view, move) == float(mean(best))


def test_equal_cards_count_once():
    view = make_view(dice=(1, 4, 4), display=[{"kind": "triple", "points": 12}] * 2)
    assert reroll_value(view, reroll((0,))) == 2


@pytest.mark.parametrize("dice", [(1, 2), (1, 2, 3, 4), (1, 2, 7), (-1, 2, 3)])
def test_impossible_dice_are_refused(dice):
    with pytest.raises(ValueError, match="odds need"):
        outcomes(dice)


def test_the_value_of_something_that_is_no_move_is_refused():
    with pytest.raises(ValueError, match="needs a move"):
        reroll_value(make_view(dice=(1, 2, 3)), -1)


def all_odds(view, rng):
    move, objective = view.legal[-1], view.display[0]
    dice = dice_after(view.dice, move)
    total = reroll_value(view, move) + 2 * chance_to_meet(dice, objective)
    total += 3 * chance_with_reroll(dice, objective) + 5 * chance_in_turn(objective)
    for outcome in outcomes(dice):
        total += outcome.chance * (outcome.dice[0] + 7 * outcome.dice[2])
    return int(total * 2**50)


def test_a_compiled_bot_gets_the_same_odds():
    compiled, rules = compile_decision(all_odds, GAME, "all_odds"), GAME.options().record(2)
    rows = sample_rows(GAME, rules, 2, 300)
    for index, view in enumerate(GAME.views(rows, rules)):
        assert compiled.call(rows, index, rules, 0) == all_odds(view, None)


def test_a_plain_bot_gets_odds_without_numba():
    script = """
import sys
from sim.games.dice216 import *
view = make_view(dice=(1, 2, 3))
chance_in_turn(view.display[0]), reroll_value(view, reroll((0,))), outcomes((0, 1, 2))
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
