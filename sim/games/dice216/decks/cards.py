"""The two decks of 216, as a designer lists them. A deck that exists is valid."""

import functools
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from sim.errors import BadFileError
from sim.games.dice216.dice import ROLLS
from sim.games.dice216.kinds import KINDS
from sim.games.dice216.moves import HELP_CARDS
from sim.games.dice216.state import MOST_CARDS

MOST_POINTS = 1000
LONGEST_NAME = 100
_NUMBERS = {"points": (0, MOST_POINTS), "copies": (1, MOST_CARDS)}


class DeckProblem(NamedTuple):
    row: int | None  # as a spreadsheet counts; None for the whole deck
    column: str
    cause: str

    def __str__(self) -> str:
        place = [f"{what} {which}" for what, which in (("row", self.row), ("column", self.column)) if which]
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class DeckError(BadFileError):
    """All that is wrong with one deck, a line for each problem."""

    def __init__(self, name: str, problems: Sequence[DeckProblem]) -> None:
        if len(problems) == 1:
            super().__init__(f"Deck {name!r}: {problems[0]}.")
        else:
            lines = [f"\n  {problem}." for problem in problems]
            super().__init__(f"Deck {name!r} has {len(problems)} problems:", *lines)
        self.name, self.problems = name, list(problems)

    @classmethod
    def because(cls, name: str, cause: str) -> Self:
        return cls(name, [DeckProblem(None, "", cause)])

    def __reduce__(self) -> tuple[type[Self], tuple[str, list[DeckProblem]]]:
        return type(self), (self.name, self.problems)


def _too_many_cards(name: str) -> DeckError:
    return DeckError.because(name, f"it has over {MOST_CARDS:,} cards; remove rows or lower their copies")


@functools.lru_cache(maxsize=4 * MOST_CARDS)
def _rolls(kind: str, faces: tuple[int, ...], total: int) -> int:
    return sum(KINDS[kind].is_met(dice, faces, total) << number for number, dice in enumerate(ROLLS))


def _faces_problem(kind: str | None, faces: tuple[int, ...]) -> str | None:
    if wrong := [face for face in faces if not 1 <= face <= 6]:
        return f"a die has no face {wrong[0]}; use 1 to 6"
    if kind is None or len(faces) in KINDS[kind].face_counts:
        return None
    counts = KINDS[kind].face_counts
    if counts == (0,):
        return f"{kind} takes no faces; leave the cell empty"
    if kind == "rolls":
        return "rolls needs 1 to 216 rolls of three faces each, such as 1 1 2 / 3 3 6"
    wanted = "one face" if counts == (1,) else "two or three faces"
    return f"{kind} needs {wanted}, not {len(faces)}"


def objective_problems(card: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The column and cause of each problem. Columns that could not be read are left out of `card`."""
    kind, sound = card.get("kind"), {"kind", "faces", "total"} <= card.keys()
    if kind is not None and kind not in KINDS:
        yield "kind", f"unknown kind {kind!r}; choose from {', '.join(KINDS)}"
        kind, sound = None, False
    if "faces" in card and (cause := _faces_problem(kind, card["faces"])):
        sound = False
        yield "faces", cause
    if kind and "total" in card:
        if KINDS[kind].has_total and not 3 <= card["total"] <= 18:
            sound = False
            yield "total", f"{kind} needs a total that three dice can make, from 3 to 18"
        elif card["total"] and not KINDS[kind].has_total:
            yield "total", f"{kind} takes no total; leave the cell empty"
    if sound and not _rolls(kind, card["faces"], card["total"]):
        yield "total", "no roll meets this card; change its faces or its total"
    for column, (least, most) in _NUMBERS.items():
        if not least <= card.get(column, least) <= most:
            yield column, f"{card[column]} is not from {least} to {most:,}"
    name = card.get("name", "")
    if len(name) > LONGEST_NAME:
        yield "name", f"it has {len(name):,} characters; shorten it to {LONGEST_NAME}"
    elif any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        yield "name", "it holds a control character; type it again"


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="wrap")
    @classmethod
    def _in_plain_words(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        try:
            made = validate(given)
        except ValidationError as error:
            name = given.get("name") if isinstance(given, Mapping) else None
            problems = [
                DeckProblem(None, ".".join(map(str, problem["loc"])), problem["msg"].lower())
                for problem in error.errors()
            ]
            raise DeckError(str(name or "unnamed"), problems) from None
        made._check()
        return made

    def _check(self) -> None:
        raise NotImplementedError


class Objective(_Frozen):
    kind: str
    faces: tuple[int, ...] = ()  # for the kind `rolls`, three for each roll
    total: int = 0
    points: int
    copies: int = 1
    name: str = ""

    @field_validator("name")
    @classmethod
    def _on_one_line(cls, name: str) -> str:
        return " ".join(name.split())

    def _check(self) -> None:
        if problems := [DeckProblem(None, *problem) for problem in objective_problems(dict(self))]:
            raise DeckError(self.name or "unnamed", problems)

    @property
    def rolls(self) -> int:
        """A bit for each ascending roll that meets it."""
        return _rolls(self.kind, self.faces, self.total)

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
    encoding: str = Field(default="", exclude=True)  # of its file, if that was not Unicode; it is not stored

    @model_validator(mode="before")
    @classmethod
    def _every_row_is_checked(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or not isinstance(given.get("objectives"), list | tuple):
            return given
        name, objectives, problems = str(given.get("name", "unnamed")), [], []
        if len(given["objectives"]) > MOST_CARDS:
            raise _too_many_cards(name)
        for row, card in enumerate(given["objectives"], 1):
            try:
                # From its fields, since `model_copy` makes objectives without checking them.
                fields = dict(card) if isinstance(card, Objective) else card
                objectives.append(Objective.model_validate(fields))
            except DeckError as error:
                problems += [problem._replace(row=row) for problem in error.problems]
        if problems:
            raise DeckError(name, problems)
        return {**given, "objectives": objectives}

    def _check(self) -> None:
        if not self.objectives:
            raise DeckError.because(self.name, "it has no cards; add a row for each")
        if sum(objective.copies for objective in self.objectives) > MOST_CARDS:
            raise _too_many_cards(self.name)

    @property
    def cards(self) -> list[Objective]:
        """Every copy. A card's place here is its number."""
        return [objective for objective in self.objectives for _ in range(objective.copies)]


class HelpDeck(_Frozen):
    name: str
    copies: tuple[int, ...]  # of each help card, by its number

    def _check(self) -> None:
        if len(self.copies) != HELP_CARDS or min(self.copies) < 0:
            cause = f"copies needs {HELP_CARDS} counts from 0 up, one for each help card"
            raise DeckError.because(self.name, cause)
        if sum(self.copies) > MOST_CARDS:
            raise _too_many_cards(self.name)
