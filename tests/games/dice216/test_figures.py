"""The figures in the two JSON files come from another implementation of the rules."""

import json
import math
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from sim.games.dice216 import dice_after, is_claim, is_reroll
from sim.games.dice216.decks.files import stand_in_deck
from tests.games.dice216.positions import GAME, card, turn, with_dice
from tests.games.tables import assert_within_four_errors, outcomes, wins

OBJECTIVES, GAMES = (
    json.loads(Path(__file__).with_name(f"{name}_figures.json").read_text())["rows"]
    for name in ("objective", "game")
)
ROLLS = [tuple(sorted(dice)) for dice in product(range(1, 7), repeat=3)]


@pytest.mark.parametrize("row", OBJECTIVES, ids=lambda row: f"{row['kind']} {row['faces']} {row['total']}")
def test_all_rolls_give_the_exact_odds_of_an_objective(row):
    position = turn(card(row["kind"], *row["faces"], total=row["total"] or 0))
    met = {dice: any(map(is_claim, with_dice(position, *dice).legal)) for dice in set(ROLLS)}

    def chance(dice):
        return np.mean(
            [met[tuple(sorted(roll))] for roll in product(*([die] if die else range(1, 7) for die in dice))]
        )

    rerolls = [move for move in position.legal if is_reroll(move)]
    after = {dice: {dice_after(dice, move) for move in rerolls} for dice in met}
    chances = {kept: chance(kept) for kept in set().union(*after.values())}
    best = {dice: max(met[dice], *(chances[kept] for kept in after[dice])) for dice in met}
    assert sum(met[dice] for dice in ROLLS) == row["rolls"]
    assert sum(best[dice] for dice in ROLLS) / 216 == pytest.approx(row["one_turn"], abs=0.5e-6 + 1e-12)


def test_the_stand_in_deck_prices_each_card_by_its_odds():
    priced = [
        (row["kind"], tuple(row["faces"]), row["total"] or 0, round(3 - 3 * math.log2(row["one_turn"])))
        for row in OBJECTIVES
    ]
    assert [(own.kind, own.faces, own.total, own.points) for own in stand_in_deck().objectives] == priced


@pytest.mark.parametrize("row", GAMES, ids=lambda row: "-".join(row["seats"]))
def test_sampled_games_match_the_figures(row):
    seats = len(row["seats"])
    played = outcomes(GAME, [bot for bot in row["seats"] if bot != "house"], 100_000, **row["rules"])
    assert_within_four_errors(wins(played, seats), row["win_share"], row["games"])
    assert_within_four_errors(played["score"][:, :seats], row["mean_score"], row["games"])
    assert_within_four_errors(played["rounds"], row["mean_rounds"], row["games"])
    ran_out = played["ending"] >> GAME.endings.index("pile_ran_out") & 1
    assert_within_four_errors(ran_out, row["pile_ran_out"], row["games"])
