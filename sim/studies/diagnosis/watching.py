"""Watches some of a bot's games, and asks the coach what it would have done at each decision."""

from collections.abc import Sequence

import numpy as np

from sim.engine import bits
from sim.engine.chance import words
from sim.engine.coaching.policies import moves_of
from sim.engine.coaching.situations import Disagreements, Situation
from sim.engine.outcomes import Games
from sim.players.builtin import inline_policy
from sim.store.manifest import Manifest
from sim.tournament.plan import playable
from sim.tournament.play.retracing import Decisions, retrace

_ASKINGS = 8  # the coach may mix its moves, and one that it sometimes makes is no mistake


class Watched:
    """The decisions of bot 0, without those of games in which anyone forfeited."""

    def __init__(self, manifest: Manifest, games: Games, logs: Sequence[bytes]) -> None:
        self.game, options = playable(manifest)
        self.rules, self.seed, self.logs = options.record(manifest.players), manifest.seed, logs
        self.coach = inline_policy(self.game, self.game.coach)
        wanted = (games.bots == 0) & ~games.outcomes["fault"].any(axis=1, keepdims=True)
        self.rows, self.places = Decisions.joined(
            retrace(self.game, self.rules, self.seed, games, logs, wanted)
        )
        self.moves = self.places["move"]
        self.better = moves_of(self.coach, self.rows, self.rules, self.places["key"])
        self._sorted = Disagreements.of(self.game, self.rows, self.rules, self.moves, self.better)

    def disagreements(self, situation: Situation) -> np.ndarray:
        """Their places among the decisions."""
        return np.flatnonzero(self._sorted.are_in(situation) & (self.moves != self.better))

    def mistakes(self, situation: Situation) -> list[int]:
        """The disagreements at which the coach never makes the bot's move, or all if there are none such."""
        places = self.disagreements(situation)
        rows, keys = self.rows[places], self.places["key"][places]
        asked = [moves_of(self.coach, rows, self.rules, words(keys, time)) for time in range(_ASKINGS)]
        is_firm = (np.array(asked) != self.moves[places]).all(axis=0)
        return (places[is_firm] if is_firm.any() else places).tolist()

    def other_moves(self, situation: Situation) -> dict[int, list[int]]:
        """By decision, in order, the legal moves that would differ from the bot's in this situation."""
        found: dict[int, list[int]] = {}
        for move in bits.members(int(np.bitwise_or.reduce(self.rows["legal"]))):
            places = np.flatnonzero((self.rows["legal"] >> move & 1 == 1) & (self.moves != move))
            pairs = self.rows[places], self.rules, self.moves[places], np.full(len(places), move)
            for place in places[Disagreements.of(self.game, *pairs).are_in(situation)].tolist():
                found.setdefault(place, []).append(move)
        return dict(sorted(found.items()))

    def agreements(self, situation: Situation) -> int:
        return int((self._sorted.are_in(situation) & (self.moves == self.better)).sum())
