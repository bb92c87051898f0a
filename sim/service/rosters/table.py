"""What the readers of a roster's rows share."""

import datetime
from itertools import islice
from typing import Any, NamedTuple

from sim.spreadsheets.reading import MOST_COLUMNS, Sheet, SheetError
from sim.tournament.plan import MOST_BOTS

HEADER_WITHIN = 50  # rows with something in them
MOST_NAMES = MOST_BOTS
TOO_MANY = f"it has over {MOST_NAMES:,} names; split it"
_MOST_ROWS = 20_000  # empty ones included


class Row(NamedTuple):
    number: int  # as a spreadsheet counts
    cells: list[str]  # without the empty ones at its end

    def at(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


class Table(NamedTuple):
    title: str
    delimiter: str
    rows: list[Row]  # without the empty ones


class Person(NamedTuple):
    name: str  # not checked yet
    row: Row


class Roster(NamedTuple):
    headings: list[str]  # of the file's own columns; one may be empty
    people: list[Person]
    notes: list[str]  # how its rows were understood
    encoding: str = ""  # of text that is not Unicode

    @property
    def names(self) -> list[str]:
        return [person.name for person in self.people]


def table_of(sheet: Sheet) -> Table:
    rows = []
    for number, found in enumerate(islice(sheet.rows, _MOST_ROWS + 1), 1):
        cells = [_text(cell) for cell in found[:MOST_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (number == 1 and cells[0].lower().startswith("sep=")):  # a hint for Excel
            rows.append(Row(number, cells))
        if len(rows) > MOST_NAMES + HEADER_WITHIN:
            raise SheetError(TOO_MANY)
        if number > _MOST_ROWS:
            raise SheetError(f"it has over {_MOST_ROWS:,} rows; delete those below the names")
    return Table(sheet.title, sheet.delimiter, rows)


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell).strip().strip("\ufeff\u200b")
