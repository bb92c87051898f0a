"""The two decks of 216, as a designer lists them."""

from functools import cached_property

from pydantic import BaseModel, ConfigDict

from sim.games.dice216.dice import ROLLS
from sim.games.dice216.kinds import KINDS

MOST_POINTS = 1000


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Objective(_Frozen):
    kind: str
    faces: tuple[int, ...] = ()  # for the kind `rolls`, three for each roll
    total: int = 0
    points: int
    copies: int = 1
    name: str = ""

    @cached_property
    def rolls(self) -> int:
        """A bit for each ascending roll that meets it."""
        is_met = KINDS[self.kind].is_met
        return sum(is_met(dice, self.faces, self.total) << number for number, dice in enumerate(ROLLS))

    @property
    def faces_text(self) -> str:
        groups = (self.faces[start : start + 3] for start in range(0, len(self.faces), 3))
        return " / ".join(" ".join(map(str, group)) for group in groups)

    @property
    def label(self) -> str:
        return self.name or KINDS[self.kind].words.format(faces=self.faces_text, total=self.total)


class Deck(_Frozen):
    name: str
    objectives: tuple[Objective, ...]

    @property
    def cards(self) -> list[Objective]:
        """Every copy. A card's place here is its number."""
        return [objective for objective in self.objectives for _ in range(objective.copies)]


class HelpDeck(_Frozen):
    name: str
    copies: tuple[int, ...]  # of each help card, by its number
