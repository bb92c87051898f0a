"""Plays a game's rules as plain Python, which checks every index and names the line of any error."""

import copy
import random
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from sim.engine import bits
from sim.engine.game import Game
from sim.engine.options import GameOptions
from sim.engine.position import deal_key
from sim.engine.view import PlainRecord
from sim.errors import AleaError
from sim.game_errors import told_by_line

SEED = "check-game"


class BrokenContractError(AleaError):
    """A game does something that the engine cannot handle."""


class Table(NamedTuple):
    players: int
    options: GameOptions

    @property
    def rules(self) -> np.ndarray:
        with told_by_line():
            return self.options.record(self.players)


class PlainGame(NamedTuple):
    table: Table
    deal: int
    moves: list[int]
    states: list[dict[str, Any]]  # before each move, and at the end
    scores: list[int]
    winners: tuple[int, ...]


def play_plainly(game: Game, table: Table, deal: int) -> PlainGame:
    """With random moves."""
    rules, most = PlainRecord(table.rules), table.options.most_moves(table.players)
    state = SimpleNamespace(**copy.deepcopy(game.view_reader(table.rules).blank_state))
    chooser, moves, states = random.Random(deal), list[int](), []
    with told_by_line():
        game.start(state, rules, deal_key(SEED, deal))
        while True:
            states.append({name: copy.copy(value) for name, value in vars(state).items()})
            _check_state(game, table, state, states[max(0, len(states) - 2)]["round"])
            if not state.legal:
                break
            if len(moves) == most:
                raise BrokenContractError(
                    f"A game was not over after {most:,} moves. Make sure that it ends, or raise most_moves."
                )
            moves.append(chooser.choice(bits.members(state.legal)))
            game.apply(state, rules, moves[-1])
        scores = [int(game.score(state, seat)) for seat in range(state.seats)]
        winners = bits.members(int(game.winners(state, rules)))
    _check_ending(game, state, moves, scores, winners)
    return PlainGame(table, deal, moves, states, scores, winners)


def _check_state(game: Game, table: Table, state: SimpleNamespace, last_round: int) -> None:
    if unknown := vars(state).keys() - set(game.state_dtype.names or ()):
        raise BrokenContractError(
            f"The rules set state.{min(unknown)}, which the state does not have. "
            "Check its spelling, or declare it."
        )
    if (state.players, state.seats) != (table.players, game.seats(table.players)):
        raise BrokenContractError("`start` must copy `players` and `seats` from the rules into the state.")
    if not 0 <= state.legal < 2**63:
        raise BrokenContractError("A legal move is not a number from 0 to 62. Number the moves anew.")
    if (state.legal or (game.is_simple and not state.over)) and not 0 <= state.seat < state.seats:
        raise BrokenContractError(
            f"It is seat {state.seat}'s turn, but the seats are 0 to {state.seats - 1}. "
            "Pass the turn with (state.seat + 1) % state.seats."
        )
    if state.legal and state.seat >= state.players and bits.count(state.legal) > 1:
        raise BrokenContractError("The house has a choice of moves. Give it exactly one legal move.")
    if state.round < max(1, last_round):
        raise BrokenContractError(f"state.round is {state.round}. It must count from 1, and never go down.")
    if (lowest := min(game.score(state, seat) for seat in range(state.seats))) < 0:
        raise BrokenContractError(
            f"A score is {lowest}, but none may be negative. Let everyone start with more, or count "
            "penalties upwards and set lower_wins=True."
        )


def _check_ending(
    game: Game, state: SimpleNamespace, moves: list[int], scores: list[int], winners: tuple[int, ...]
) -> None:
    if game.is_simple and not state.over:
        raise BrokenContractError(
            f"In round {state.round}, seat {state.seat} has no legal move, but the game is not over. "
            "Allow a move that passes, or set state.over = True."
        )
    if not moves:
        raise BrokenContractError("A game is over before its first move. `start` must leave a legal move.")
    if not winners or winners[-1] >= len(scores):
        raise BrokenContractError(
            f"`winners` names the seats {winners}. It must name some of those that play."
        )
