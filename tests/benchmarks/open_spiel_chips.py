"""12 Chip Trick as an OpenSpiel game, for benchmarks only: three players.

Alea's compiled rules step, sample and roll out its states, so OpenSpiel's search pays only for itself.
"""

import numpy as np
import pyspiel
from numba import types
from open_spiel.python.algorithms import ismcts, mcts

from sim.engine import bits
from sim.engine.chance import below, word
from sim.engine.jit import machine_code
from sim.engine.position import Position
from sim.games import get_game
from sim.games.chip_trick.hidden import imagine
from sim.games.chip_trick.rules import apply, winners

GAME, PLAYERS = get_game("chip-trick"), 3
_TYPE = pyspiel.GameType


def _go_on(states, all_rules, move, key, at_random):
    """After a move, or with a negative one after sampling anew, play to the next choice or to the end."""
    state, rules = states[0], all_rules[0]
    if move < 0:
        imagine(state, rules, key)
    elif move:
        apply(state, rules, move)
    while state.legal and (at_random or bits.count(state.legal) == 1):
        pick = below(word(key, state.round << 8 | state.events), bits.count(state.legal))
        apply(state, rules, bits.nth(state.legal, pick))
    return state.legal, state.seat, 0 if state.legal else winners(state, rules)


_records = machine_code.array(GAME.state_dtype), machine_code.array(GAME.rules_dtype)
go_on = machine_code.kernel(_go_on, *_records, types.int64, types.uint64, types.boolean)


class ChipGame(pyspiel.Game):
    def __init__(self, rules):
        self.rules = rules
        kind = _TYPE(
            *("alea_chip_trick", "12 Chip Trick", _TYPE.Dynamics.SEQUENTIAL),
            *(_TYPE.ChanceMode.SAMPLED_STOCHASTIC, _TYPE.Information.IMPERFECT_INFORMATION),
            *(_TYPE.Utility.CONSTANT_SUM, _TYPE.RewardModel.TERMINAL, PLAYERS, PLAYERS),
            *(True, False, False, False, {}),
        )
        super().__init__(kind, pyspiel.GameInfo(13, 0, PLAYERS, 0.0, 1.0, 1.0, 1000), {})


class ChipState(pyspiel.State):
    """It starts at a decision of a real game. Forced moves are made at once, which spares tree nodes."""

    def __init__(self, game, record):
        super().__init__(game)
        self.record, self.rules = record, game.rules
        self.go_on(0)

    def go_on(self, move, key=0, at_random=False):
        self.legal, self.seat, self.winners = go_on(self.record, self.rules, move, key, at_random)

    def current_player(self):
        return self.seat if self.legal else pyspiel.PlayerId.TERMINAL

    def is_terminal(self):
        return not self.legal

    def is_chance_node(self):
        return False

    def legal_actions(self, player=None):
        return list(bits.members(self.legal))

    def apply_action(self, action):
        self.go_on(int(action))

    def information_state_string(self, player=None):
        """Of the seat to move: its row, which holds its hand and the round's history."""
        return self.record.tobytes()[: GAME.row_dtype.itemsize]

    def returns(self):
        return [bits.has(self.winners, seat) / bits.count(self.winners) for seat in range(PLAYERS)]


class RandomRollout(mcts.Evaluator):
    """OpenSpiel's `RandomRolloutEvaluator` with one roll-out, compiled."""

    def __init__(self, keys):
        self._keys = keys

    def prior(self, state):
        return [(action, 1 / bits.count(state.legal)) for action in state.legal_actions()]

    def evaluate(self, state):
        state.go_on(0, next(self._keys), at_random=True)  # the search has no further use for it
        return state.returns()


class Searcher:
    def __init__(self, rules, simulations, exploration, seed):
        self._game, self._keys = ChipGame(rules), (word(seed, place) for place in range(2**62))
        chance = np.random.RandomState(seed)
        evaluator = RandomRollout(self._keys)
        self._bot = ismcts.ISMCTSBot(self._game, evaluator, exploration, simulations, random_state=chance)
        self._bot.set_resampler(self._resampled)

    def _resampled(self, state, player):
        sample = ChipState(self._game, state.record.view(np.uint8).copy().view(GAME.state_dtype))
        sample.go_on(-1, next(self._keys))
        return sample

    def move(self, position: Position):
        record = np.zeros(1, GAME.state_dtype)
        record.view(np.uint8)[: GAME.row_dtype.itemsize] = position.row().view(np.uint8)
        return int(self._bot.step(ChipState(self._game, record)))
