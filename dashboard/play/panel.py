"""How a game is put to a person. Its own `Panel` is in the module named after its package."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from dashboard.by_game import own_module
from sim.for_pages.games import Game, GameOptions


class Choice(NamedTuple):
    """A button."""

    label: str
    move: int | None  # None while it cannot be pressed
    look: str = "plain"  # see play.css


class Panel:
    """As it stands, it serves any game, by that game's words. A `view` is always the person's own."""

    short_rules: ClassVar[Mapping[str, Any]] = {}  # of a short game, if there is one
    offered_rules: tuple[tuple[str, str], ...] = ()  # a label, and the name of a rule that is a choice
    first_opponent = ""  # a built-in that a newcomer can beat

    def __init__(self, game: Game, options: GameOptions | None = None) -> None:
        self.game, self.words = game, game.words(options)

    def rules(self, options: Any, players: int) -> list[str]:
        """In short. The first tells the aim."""
        return [f"Choose a move at each of your turns. The score is in {self.game.score_name}."]

    def task(self, view: Any) -> str:
        return "Choose a move."

    def advice(self, view: Any) -> str:
        """A line above the buttons."""
        return ""

    def choices(self, view: Any, picked: frozenset[int]) -> list[Choice]:
        """Every legal move is among them for some set of `picked` dice."""
        return [self.choice(view, move) for move in view.legal]

    def choice(self, view: Any, move: int, look: str = "plain") -> Choice:
        label = getattr(self.words, "describe_own_move", self.words.describe_move)(view, move)
        return Choice(label[:1].upper() + label[1:], move, look)

    def dice(self, view: Any) -> Sequence[int]:
        """The faces of those that can be picked."""
        return ()

    def dice_of(self, move: int) -> frozenset[int]:
        """Those to pick for this move."""
        return frozenset()


def panel_of(game: Game, options: GameOptions | None = None) -> Panel:
    own = own_module("dashboard.play", game)
    return (own.Panel if own else Panel)(game, options)
