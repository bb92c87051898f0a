"""OpenSpiel's `ISMCTSBot` against two `champion`."""

import time

import numpy as np

from sim.engine.position import Position, deal_key, decision_key
from sim.players.builtin import builtin_decision
from tests.benchmarks.open_spiel_chips import GAME, PLAYERS, Searcher
from tests.benchmarks.search import with_interval

SEED = "ismcts"
# In a game of one round, the searcher sees to the end.
MATCHES = {"default rules": ({}, 30), "`tiles_to_win=1`": ({"tiles_to_win": 1}, 120)}
SIMULATIONS, EXPLORATION = 1000, 0.7  # returns are from 0 to 1


def match(rival, rules, deals, searcher):
    """For each deal, the searcher's mean share over its three seats; and both sides' seconds a decision."""
    other, shares = builtin_decision(GAME, rival), np.zeros((deals, PLAYERS))
    seconds: dict[bool, list[float]] = {True: [], False: []}
    for game, (deal, own) in enumerate(np.ndindex(shares.shape)):
        position, moves = Position.dealt(GAME, rules, deal_key(SEED, deal)), 0
        while legal := position.legal:
            move, seat, row = legal[0], position["seat"], position.row()
            if len(legal) > 1:
                key, started = decision_key(SEED, game, seat, moves), time.process_time()
                move = searcher.move(position) if seat == own else other.call(row, 0, rules, key)
                seconds[seat == own].append(time.process_time() - started)
            position.play(move)
            moves += 1
        shares[deal, own] = (own in position.winners) / len(position.winners)
    return shares.mean(axis=1), np.mean(seconds[True]), np.mean(seconds[False])


def measure():
    for name, (options, deals) in MATCHES.items():
        rules = GAME.options(**options).record(PLAYERS)
        shares, theirs, ours = match(
            "champion", rules, deals, Searcher(rules, SIMULATIONS, EXPLORATION, seed=1)
        )
        result = f"{with_interval((1 - shares) / 2)} against {with_interval(shares)}, {PLAYERS * deals} games"
        yield f"each of two `champion` against `ISMCTSBot`, {name}", result, "ahead beyond the interval"
        result = f"{ours * 1e6:.0f} µs against {theirs * 1e3:.0f} ms, 1/{theirs / ours:,.0f}"
        yield "their times a decision", result, "1/20"
