"""A deck as typed: rows of text, which may have problems. Nothing here needs a browser."""

import base64
import contextlib
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from sim.for_pages.common import BadFileError
from sim.for_pages.dice216 import (
    KINDS,
    MOST_CARDS,
    OBJECTIVES,
    Deck,
    DeckError,
    DeckProblem,
    Objective,
    Options,
    Rows,
    cells,
    deck_from_rows,
    deck_rows,
    parse_deck,
    rows_csv,
    rows_xlsx,
    table_of_file,
)

COLUMNS = OBJECTIVES.columns
NUMBERS = ("total", "points", "copies")
NEW = "new"
USUAL_DISPLAY: int = Options.model_fields["display"].default
_LINK_FORMAT, _MOST_UNPACKED = "1", 1_000_000


class Line(NamedTuple):
    row: str  # what problems call it: its row in the file, which stays when other rows go
    name: str
    kind: str
    faces: str
    total: str
    points: str
    copies: str

    @classmethod
    def of(cls, row: object, typed: Mapping[str, Any]) -> Self:
        return cls(str(row), *(_text(typed.get(column)) for column in COLUMNS))

    @property
    def cells(self) -> dict[str, str]:
        return dict(zip(COLUMNS, self[1:], strict=True))

    def tidied(self) -> Self:
        """Each cell that can be read in its usual spelling, and the others as they are."""
        tidy = self.cells
        with contextlib.suppress(ValueError):
            tidy["kind"] = cells.kind(self.kind, KINDS)
        with contextlib.suppress(ValueError):
            faces = cells.faces(self.faces, in_rolls=tidy["kind"] == "rolls")
            tidy["faces"] = Objective.model_construct(kind="", points=0, faces=faces).faces_text
        for column in NUMBERS:
            with contextlib.suppress(ValueError):
                tidy[column] = str(cells.whole_number(tidy[column]))
        return self.of(self.row, tidy)


def _text(cell: Any) -> str:
    return "" if cell is None or cell != cell else str(cell).strip()  # an editor's blank is NaN


class CheckedDraft(NamedTuple):
    deck: Deck | None  # None while there is a problem
    problems: list[tuple[Line | None, DeckProblem]]
    cards: list[tuple[Line, Objective]]  # those without a problem


@dataclass(frozen=True)
class Draft:
    name: str
    lines: tuple[Line, ...]
    display: int = USUAL_DISPLAY  # how many cards it must lay out
    encoding: str = field(default="", compare=False)  # of its file, if that was not Unicode

    @classmethod
    def of_deck(cls, deck: Deck, display: int = USUAL_DISPLAY) -> Self:
        """Rows count as in its download, where the header is the first."""
        return cls(deck.name, tuple(Line.of(*row) for row in enumerate(deck_rows(deck), 2)), display)

    @classmethod
    def of_file(cls, content: bytes, name: str, encoding: str | None = None) -> Self:
        """Wrong cells are kept, to be fixed. A file that cannot be laid out as a table is refused."""
        table = table_of_file(content, name, OBJECTIVES, encoding)
        rows = list(islice(table.rows, MOST_CARDS + 1))
        if not 0 < len(rows) <= MOST_CARDS or any(row.overflows for row in rows):
            # This passes only if the rows that are too many have no copies.
            lines = cls.of_deck(parse_deck(content, name, encoding=encoding)).lines
        else:
            lines = tuple(Line.of(row.number, row.cells).tidied() for row in rows)
        return cls(name, lines, encoding=table.encoding)

    def with_rows(self, rows: Iterable[Mapping[str, Any]]) -> Self:
        """From an editor, whose added rows are all called `NEW`, or nothing."""
        taken = {line.row for line in self.lines}
        labels = (label for number in count(1) if (label := f"{NEW} {number}") not in taken)
        lines = tuple(Line.of(row["row"] if row.get("row") in taken else next(labels), row) for row in rows)
        return type(self)(self.name, lines, self.display)

    @cached_property
    def checked(self) -> CheckedDraft:
        lines = [line for line in self.lines if _is_in_play(line)]
        try:
            deck = deck_from_rows([line.cells for line in lines], self.name, display=self.display)
        except DeckError as error:
            problems = [(lines[each.row - 1] if each.row else None, each) for each in error.problems]
        else:
            return CheckedDraft(deck, [], list(zip(lines, deck.objectives, strict=True)))
        wrong = {line for line, _ in problems}
        sound = [line for line in lines if line not in wrong]
        try:
            cards = deck_from_rows([line.cells for line in sound], self.name).objectives
        except DeckError:  # there are none, or too many
            return CheckedDraft(None, problems, [])
        return CheckedDraft(None, problems, list(zip(sound, cards, strict=True)))

    @property
    def cards(self) -> tuple[Objective, ...]:
        """None of them while there is a problem."""
        return self.checked.deck.objectives if self.checked.deck else ()

    def saved_row(self, line: Line) -> int:
        """Where a spreadsheet shows it in the download."""
        return [each for each in self.lines if any(each[1:])].index(line) + 2

    def as_csv(self) -> bytes:
        """Like `as_xlsx`, with wrong cards and those that are set aside, so that nothing typed is lost."""
        return rows_csv(self._rows())

    def as_xlsx(self) -> bytes:
        return rows_xlsx(self._rows())

    def _rows(self) -> Rows:
        typed = [line.tidied().cells for line in self.lines if any(line[1:])]
        return [{column: _saved(column, text) for column, text in row.items()} for row in typed]

    def packed(self) -> str:
        """For a link."""
        content = zlib.compress(_PACKED.dump_json((self.name, self.lines, self.display)), 9)
        return f"{_LINK_FORMAT}.{base64.urlsafe_b64encode(content).decode().rstrip('=')}"

    @classmethod
    def unpacked(cls, text: str) -> Self:
        version, _, code = text.partition(".")
        with contextlib.suppress(ValueError, zlib.error):
            if version == _LINK_FORMAT:
                stream = zlib.decompressobj()
                content = stream.decompress(base64.urlsafe_b64decode(code + "=="), _MOST_UNPACKED)
                name, lines, display = _PACKED.validate_json(content)
                if stream.eof and len(lines) <= 2 * MOST_CARDS:
                    return cls(name, lines, display)
        raise BadFileError("The deck in this link is incomplete. Copy the whole link, or upload the file.")


_PACKED = TypeAdapter(tuple[str, tuple[Line, ...], int])


def _is_in_play(line: Line) -> bool:
    """Not an empty row, nor a card that is set aside with no copies."""
    with contextlib.suppress(ValueError):
        if cells.whole_number(line.copies) == 0:
            return False
    return any(map(cells.plain, line[1:]))


def _saved(column: str, text: str) -> int | str:
    is_small_number = text.isascii() and text.isdigit() and len(text) < 10
    return int(text) if column in NUMBERS and is_small_number else text
