"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012) for 12 Chip Trick."""

import math

import numpy as np

from sim import Rng, bot
from sim.games.chip_trick import State, View, sample_state

SIMULATIONS = 200
EXPLORATION = 0.7
WHIM = 0.25  # the share of a roll-out's moves that are random

MOVES = 13
LONGEST_ROUND = 104  # moves
UNTRIED = 100.0  # above the score of any move that has been tried


def rough_move(view: View, rng: Rng) -> int:
    """For roll-outs: mostly sheds high chips and collects low ones."""
    legal = view.legal
    if rng.random() < WHIM:
        return rng.choice(legal)
    return legal[0] if view.taking else legal[-1]


def win_chance(state: State, seat: int, goal: int) -> float:
    """Between rounds, a seat's odds go roughly with the inverse square of the tiles that it lacks."""
    if state.over:
        return state.wins[seat]
    tiles, everyone = state.scores, 0.0
    for earned in tiles:
        everyone += 1 / (goal - earned) ** 2
    return 1 / (goal - tiles[seat]) ** 2 / everyone


def best_move(view: View, rng: Rng, simulations: int) -> int:
    """Each simulation deals the unseen chips anew, adds one node to the tree and plays the round out.

    All moves are public, so a node is the moves since `view`, whatever the deal. Node 0 is the root.
    """
    goal, this_round = view.rules.tiles_to_win, view.round
    exploration = EXPLORATION / (goal - max(view.tiles))  # a tile matters more near the goal
    children = np.zeros((simulations + 1, MOVES), np.int64)
    path = np.zeros((LONGEST_ROUND, 2), np.int64)  # each node, and the seat whose move led to it
    visits, offers, gains = np.zeros(simulations + 1), np.zeros(simulations + 1), np.zeros(simulations + 1)
    for fresh in range(1, simulations + 1):
        state = sample_state(view, rng)
        node, depth = 0, 0
        while node != fresh and state.round == this_round and not state.over:
            best, top = 0, -1.0
            for move in state.legal:
                child = children[node, move]
                if child:
                    offers[child] += 1  # a move is weighed against the deals in which it was legal
                    doubt = math.sqrt(math.log(offers[child]) / visits[child])
                    score = gains[child] / visits[child] + exploration * doubt
                else:
                    score = UNTRIED + rng.random()
                if score > top:
                    best, top = move, score
            if not children[node, best]:
                children[node, best], offers[fresh] = fresh, 1
            node = children[node, best]
            path[depth, 0], path[depth, 1] = node, state.seat
            depth += 1
            state.apply(best)
        if state.round == this_round:
            state.finish_round(rng, rough_move)
        for step in range(depth):
            visits[path[step, 0]] += 1
            gains[path[step, 0]] += win_chance(state, int(path[step, 1]), goal)

    best, top = view.legal[0], 0.0
    for move in view.legal:  # the most visited; of those, the best
        child = children[0, move]
        if child and visits[child] + gains[child] / visits[child] > top:
            best, top = move, visits[child] + gains[child] / visits[child]
    return best


@bot("chip-trick", compiled=True)
def search(view: View, rng: Rng) -> int:
    """Searches a tree of moves to the end of the round, over 200 deals of the chips that it cannot see."""
    return best_move(view, rng, SIMULATIONS)


# The balance lab plays these against each other, to learn what twice the effort is worth.
@bot("chip-trick", compiled=True)
def search_16(view: View, rng: Rng) -> int:
    """`search` with 16 simulations."""
    return best_move(view, rng, 16)


@bot("chip-trick", compiled=True)
def search_32(view: View, rng: Rng) -> int:
    """`search` with 32 simulations."""
    return best_move(view, rng, 32)


@bot("chip-trick", compiled=True)
def search_64(view: View, rng: Rng) -> int:
    """`search` with 64 simulations."""
    return best_move(view, rng, 64)


@bot("chip-trick", compiled=True)
def search_128(view: View, rng: Rng) -> int:
    """`search` with 128 simulations."""
    return best_move(view, rng, 128)
