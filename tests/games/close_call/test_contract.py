from pathlib import Path

from tests.games.contract import GameContract, game_in
from tests.games.tables import play


class Referee:
    """The rules once more, in plain Python."""

    def __init__(self, position, options):
        self.players, self.rounds, self.rolls = position["players"], options.rounds, position["rolls"]
        self.seat, self.round, self.calls, self.winners = position["seat"], 1, {}, []
        self.scores = [0] * (self.players - 1) + [options.head_start]

    def legal(self):
        return sorted(set(range(self.players, 6 * self.players + 1)) - set(self.calls.values()))

    def view(self):
        seats = [(self.seat + step) % self.players for step in range(self.players)]
        return {
            "legal": self.legal(),
            "die": self.rolls[self.round - 1][self.seat],
            "calls": [self.calls.get(seat, 0) for seat in seats],
            "points": [self.scores[seat] for seat in seats],
            "rounds_left": self.rounds - self.round,
        }

    def play(self, move):
        self.calls[self.seat] = move
        if len(self.calls) < self.players:
            self.seat = (self.seat + 1) % self.players
            return
        total = sum(self.rolls[self.round - 1][: self.players])
        misses = {seat: abs(call - total) for seat, call in self.calls.items()}
        for seat, miss in misses.items():
            self.scores[seat] += miss == min(misses.values())
        if self.round == self.rounds:
            self.winners = [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]
        else:
            self.round, self.calls = self.round + 1, {}


class TestCloseCall(GameContract):
    game = game_in(Path(__file__).parent)
    variants = ({}, {"rounds": 9, "head_start": 2}, {"rounds": 1})
    referee = Referee

    def assert_nothing_is_lost(self, position):
        assert all(1 <= die <= 6 for die in position["dice"][: position["players"]])

    def twin(self, start, moves, shuffler):
        """Other dice for the other seats in the round that `moves` reach, and for all in later rounds."""
        end, twin = play(start.copy(), *moves), start.copy()
        rolls = twin.state["rolls"][0]
        for earlier in range(end.round - 1, len(rolls)):
            for seat in range(end["players"]):
                if (earlier, seat) != (end.round - 1, end["seat"]):
                    rolls[earlier, seat] = shuffler.randint(1, 6)
        twin.state["dice"], twin.state["die"] = rolls[0], rolls[0, start["seat"]]
        return twin
