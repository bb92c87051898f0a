"""Plays a trial's games inside this process, so that a rival optimiser does not pay for starting hosts."""

import runpy

import numpy as np

from sim.declare import parameters_of
from sim.engine.jit.decisions import compile_decision
from sim.engine.jit.parameters import followed_by
from sim.engine.outcomes import WHOLE_WIN
from sim.engine.play import Fixtures, play_games
from sim.engine.policy import Inline
from sim.games import get_game
from sim.players.builtin import inline_policy
from sim.stats.gains import PairedWins
from sim.tournament.schedule import Trial
from sim.tournament.trials.plan import default_rivals


class Table:
    """The bot in `path` against the default rivals, at the usual table size."""

    def __init__(self, path):
        function = runpy.run_path(str(path))[path.stem]
        self.game, self.parameters = get_game(function._alea_bot.game), parameters_of(function)
        kinds = {name: type(each.default) for name, each in self.parameters.items()}
        self._decision = compile_decision(function, self.game, f"benchmark_{path.stem}", kinds)
        rivals = [inline_policy(self.game, each.bot.name) for each in default_rivals(self.game)]
        self._policies = [Inline(self._decision.address), *rivals]
        self._players = self.game.default_players
        self._rules = self.game.options.parse({}).record(self._players)
        self.begin("")

    def begin(self, seed):
        self._seed, self._next_deal, self.games = str(seed), 0, 0

    def compare(self, candidates, deals):
        """On deals that have not been played since `begin`."""
        seatings = Trial(1, len(self._policies), self._players).seatings(
            self._next_deal, self._next_deal + deals
        )
        self._next_deal, self.games = self._next_deal + deals, self.games + deals * len(candidates)
        wins = PairedWins(len(candidates))
        wins.add(np.column_stack([self._wins(values, seatings) for values in candidates]))
        return wins

    def _wins(self, values, seatings):
        given = [type(each.default)(values.get(name, each.default)) for name, each in self.parameters.items()]
        fixtures = Fixtures(seatings.numbers, seatings.deals, seatings.bots.astype(np.int32))
        played = play_games(self.game, followed_by(self._rules, given), self._seed, fixtures, self._policies)
        winners = played.outcomes["winners"]
        return (winners >> seatings.bots.argmin(axis=1) & 1) * (
            WHOLE_WIN // np.bitwise_count(winners).clip(1)
        )
