"""What a diagnosis finds, as plain data. The service stores it."""

from pydantic import BaseModel

from sim.engine.position import Position, deal_key
from sim.estimate import Estimate
from sim.tournament.plan import playable
from sim.tournament.trials.result import Setting


class Example(BaseModel):
    game: int  # among the watched ones, which is also its deal
    seat: int
    earlier: list[int]  # all moves of that game before this one
    move: int
    better: int

    @property
    def number(self) -> int:
        """Of the move, as a replay counts."""
        return len(self.earlier) + 1


class Tally(BaseModel):
    wrong: int
    of: int  # watched decisions at which the bot had this choice


class Habit(BaseModel):
    words: str  # as the game's `contrasts` has it
    overall: Tally
    clues: list[str]  # under which it is most often wrong, if any stand out
    with_clues: Tally


class Weakness(BaseModel):
    kind: str  # empty for decisions of all kinds
    circumstance: str  # empty for any
    gain: Estimate  # in Elo, if the coach made these decisions
    habits: list[Habit]
    examples: list[Example]


class Diagnosis(BaseModel):
    setting: Setting
    coach: str
    module: str  # from which a test can import the bot; empty if it has no file of its own
    decisions: int  # that were watched
    disagreements: int  # among those
    weaknesses: list[Weakness] = []  # the costliest first
    whole_gain: Estimate | None = None  # if the coach made all decisions
    largest_unclear: Estimate | None = None  # the gain that may be largest, where none is clear
    run: str = ""  # that holds the examples' games, if they were stored

    def positions(self, example: Example) -> list[Position]:
        """From the deal up to the example's decision."""
        manifest = self.setting.manifest
        game, options = playable(manifest)
        found = [
            Position.dealt(game, options.record(manifest.players), deal_key(manifest.seed, example.game))
        ]
        for move in example.earlier:
            found.append(found[-1].copy())
            found[-1].play(move)
        return found
