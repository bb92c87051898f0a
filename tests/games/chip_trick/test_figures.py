"""The figures in the JSON files come from another implementation of the rules."""

import functools
import json
from collections import Counter
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest

from sim.engine import bits
from sim.engine.chance import word
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import address_of, call_decision
from sim.games.chip_trick.rules import apply, offer, total
from sim.players.builtin import inline_policy
from tests.games.chip_trick.positions import GAME, chip_set, line
from tests.games.chip_trick.referee import BLUES, REDS
from tests.games.tables import assert_within_four_errors, dealt, many_starts, outcomes, wins

ROWS = json.loads(Path(__file__).with_name("figures.json").read_text())["rows"]
EXACT, SAMPLED = ([row for row in ROWS if row["exact"] == exact] for exact in (True, False))
_HALVED = json.loads(Path(__file__).with_name("halved_figures.json").read_text())["rows"]
EXACT += [row | {"over_limit": "halved"} for row in _HALVED]
ROUNDING = 0.5e-5 + 1e-12
WIN_SHARE_ERROR = 0.002  # as the file states


def named(row):
    return "-".join([*row["seats"], row.get("over_limit", "bust")])


def _play_rounds(states, all_rules, bots, totals):
    rules = all_rules[0]
    for index in range(len(states)):
        state = states[index]
        offer(state, rules, state.leader)
        while state.legal:
            move = bits.lowest(state.legal)
            if bits.count(state.legal) > 1:
                key = word(~state.key, state.events)
                move = call_decision(bots[state.seat], address_of(state), address_of(rules), key)
            apply(state, rules, move)
        for seat in range(state.seats):
            totals[index, seat] = total(state, seat)


@functools.cache
def _kernel():
    records = machine_code.array(GAME.state_dtype), machine_code.array(GAME.rules_dtype)
    return machine_code.kernel(
        _play_rounds, *records, machine_code.array(np.int64), machine_code.array(np.int64, 2)
    )


def one_round(states, seats, over_limit="bust"):
    """Plays each state's round in the engine, and gives a sample of each of a round's figures."""
    bots = np.array([inline_policy(GAME, bot).address for bot in seats if bot != "house"])
    totals = np.zeros((len(states), len(seats)), np.int64)
    _kernel()(states, GAME.options(tiles_to_win=1, over_limit=over_limit).record(len(bots)), bots, totals)
    tiles, tricks = states["tiles"][:, : len(seats)].copy(), states["events"] / (2 * len(seats))
    return {"tile_rate": tiles, "bust_rate": totals > 21, "mean_tricks": tricks}


def shares(colour):
    for first in combinations(colour, 2):
        for second in combinations(sorted(set(colour) - set(first)), 2):
            yield first, second, tuple(set(colour) - {*first, *second})


@functools.cache
def every_deal(house):
    deals = [
        [red + blue for red, blue in zip(reds, blues, strict=True)]
        for reds in shares(REDS)
        for blues in shares(BLUES)
    ]
    hands = np.array([[chip_set(hand) for hand in deal] for deal in deals])
    stacks = [line(stack) for deal in deals for stack in permutations(deal[2])] if house else 0
    states = np.repeat(many_starts(GAME, 2 if house else 3, 1), len(deals) * (24 if house else 1))
    states["hands"][:, :3], states["house_top"] = np.repeat(hands, 24 if house else 1, axis=0), stacks
    return states


@functools.cache
def every_round(seats, leader, over_limit):
    states = every_deal("house" in seats).copy()
    states["leader"] = states["first_leader"] = leader
    return one_round(states, seats, over_limit)


def whole_game(seats, over_limit):
    """A Markov chain over the tiles and the leader. The engine names the winners of each end."""
    house = "house" in seats
    rounds = [every_round(seats, leader, over_limit) for leader in range(3)]
    steps = [Counter(map(tuple, each["tile_rate"].tolist())) for each in rounds]

    @functools.cache
    def expected(tiles, leader):
        if max(tiles) < 3:
            return (
                sum(
                    count * expected(tuple(np.add(tiles, earned).tolist()), (leader + 1) % 3)
                    for earned, count in steps[leader].items()
                )
                / steps[leader].total()
            )
        end = dealt(GAME, 3 - house)
        end.state["tiles"][0, :3] = tiles
        winners = end.winners
        return np.array([[(seat in winners) / len(winners) for seat in range(3)], tiles])

    return np.mean([expected((0, 0, 0), leader) for leader in (range(3) if house else [0])], axis=0)


@pytest.mark.parametrize("row", EXACT, ids=named)
def test_all_deals_give_the_exact_figures_of_a_round(row):
    figures = row["one_round_led_by_seat_0"]
    found = every_round(tuple(row["seats"]), 0, row.get("over_limit", "bust"))
    assert len(found["tile_rate"]) == figures["rounds_played"]
    assert found["tile_rate"].mean(axis=0) == pytest.approx(figures["tile_rate"], abs=ROUNDING)
    assert found["bust_rate"].mean(axis=0) == pytest.approx(figures["bust_rate"], abs=ROUNDING)
    assert found["mean_tricks"].mean() == pytest.approx(figures["mean_tricks"], abs=10 * ROUNDING)


@pytest.mark.parametrize("row", EXACT, ids=named)
def test_all_deals_give_the_exact_figures_of_a_game(row):
    win_share, mean_tiles = whole_game(tuple(row["seats"]), row.get("over_limit", "bust"))
    assert win_share == pytest.approx(row["whole_game"]["win_share"], abs=ROUNDING)
    assert mean_tiles == pytest.approx(row["whole_game"]["mean_tiles"], abs=ROUNDING)


@pytest.mark.parametrize("row", SAMPLED, ids=named)
def test_sampled_rounds_match_the_figures(row):
    figures = row["one_round_led_by_seat_0"]
    for name, sample in one_round(many_starts(GAME, len(row["seats"]), 100_000), row["seats"]).items():
        assert_within_four_errors(sample, figures[name], figures["rounds_played"])


@pytest.mark.parametrize("row", ROWS, ids=named)
def test_games_with_the_engines_own_deals_match_the_figures(row):
    seats, figures = len(row["seats"]), row["whole_game"]
    played = outcomes(GAME, [bot for bot in row["seats"] if bot != "house"], 100_000)
    worth_games = np.inf if row["exact"] else wins(played, seats).var(axis=0).max() / WIN_SHARE_ERROR**2
    assert_within_four_errors(wins(played, seats), figures["win_share"], worth_games)
    assert_within_four_errors(played["score"][:, :seats], figures["mean_tiles"], worth_games)
