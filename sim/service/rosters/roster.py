"""Reads a roster, or says all that is wrong with it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sim.errors import AleaError
from sim.paths import user_path
from sim.service.rosters.names import typed
from sim.service.rosters.table import MOST_NAMES, TOO_MANY, Person, ReadRows, Row, Table, table_of
from sim.service.rosters.with_header import find_header, read_below
from sim.service.rosters.without_header import read_list
from sim.spreadsheets.cells import quoted
from sim.spreadsheets.reading import SAVE_AGAIN, SheetError, sheets
from sim.studies.check.registering import checked_author

MOST_BYTES = 5_000_000
_MOST_FAULTS = 20
_GUESSED = {"cp1252": "Western European", "cp932": "Japanese"}
# What Cyrillic, Greek, Chinese, Korean or Polish text becomes under those two encodings.
_GARBLED = re.compile("[\xa1-\xff]{4}|[\xa1-\xb3\xb9-\xbf\uff61-\uff9f\ue000-\uf8ff]")
_AS_UTF8 = "save it as CSV UTF-8 or as xlsx"


class Roster(NamedTuple):
    headings: list[str]  # of the file's own columns; one may be empty
    people: list[Person]
    notes: list[str]  # how the file was understood

    @property
    def names(self) -> list[str]:
        return [person.name for person in self.people]


def roster_of_one(name: str) -> Roster:
    return Roster([], [Person(checked_author(typed(name), "NAME"), Row(1, []))], [])


def read_roster(path: Path) -> Roster:
    try:
        with user_path(path).open("rb") as file:
            return parse_roster(file.read(MOST_BYTES + 1), path.name)
    except OSError as error:
        raise AleaError(
            f"Cannot read the roster {path}: {error.strerror}. Name a CSV, xlsx or text file."
        ) from None


def parse_roster(content: bytes, name: str) -> Roster:
    try:
        headings, people, notes = _reading(content)
    except SheetError as error:
        raise AleaError(f"Roster {name!r}: {error}.") from None
    faults = list(_faults(people))
    if len(faults) == 1:
        raise AleaError(f"Roster {name!r}: {faults[0]}.")
    if faults:
        lines = "".join(f"\n  {fault}." for fault in faults[:_MOST_FAULTS])
        more = f"\n  And {len(faults) - _MOST_FAULTS} more." * (len(faults) > _MOST_FAULTS)
        raise AleaError(f"Roster {name!r} has {len(faults)} faults:{lines}{more}")
    return Roster(headings, people, notes)


def _reading(content: bytes) -> ReadRows:
    if len(content) > MOST_BYTES:
        raise SheetError("the file is over 5 MB; save only the list of names")
    if content.lstrip().startswith((b"%PDF", b"{\\rtf", b"<", b"\x89PNG", b"\xff\xd8")):
        raise SheetError(f"it is a document or a picture, not a table; {SAVE_AGAIN}")
    found, tables, misread = sheets(content), [], []
    for sheet in found:
        try:
            tables.append(table_of(sheet))
        except SheetError as error:  # perhaps only under this delimiter
            misread.append(error)
    tables = [table for table in tables if table.rows]
    headers = list(filter(None, map(find_header, tables)))
    if misread and not headers:
        raise misread[0]
    _check_one_sheet([header.table for header in headers] or tables)
    if headers:
        reading = read_below(max(headers, key=lambda header: header.merit))
    else:
        reading = read_list(tables) if tables else ReadRows([], [], [])
    if not 0 < len(reading.people) <= MOST_NAMES:
        raise SheetError(TOO_MANY if reading.people else "it has no names; put one in each row")
    return reading._replace(notes=[*reading.notes, *_encoding_notes(found[0].encoding, reading.people)])


def _check_one_sheet(tables: list[Table]) -> None:
    if len(tables) > 1 and tables[0].title:
        titles = ", ".join(quoted(table.title) for table in tables[:10])
        raise SheetError(f"the sheets {titles} could each be the roster; hide or remove all but one")


def _encoding_notes(encoding: str, people: list[Person]) -> Iterator[str]:
    """An old encoding can only be guessed, and a wrong guess would misspell somebody for good."""
    foreign = (
        [each for each in people if not "".join(each.row.cells).isascii()] if encoding in _GUESSED else []
    )
    for person in foreign:
        for cell in person.row.cells:
            if _GARBLED.search(cell) and not person.name.isascii():
                raise SheetError(f"{quoted(cell)} is in no known encoding; {_AS_UTF8}", person.row.number)
    if spelt := [person.name for person in foreign if not person.name.isascii()]:
        yield f"It was read as {_GUESSED[encoding]} text. If {quoted(spelt[0])} is misspelt, {_AS_UTF8}."


def _faults(people: list[Person]) -> Iterator[str]:
    rows_of: dict[str, list[Person]] = {}
    for person in people:
        try:
            rows_of.setdefault(checked_author(person.name, "a name").casefold(), []).append(person)
        except AleaError as error:
            cause = str(error).rstrip(".") if person.name else "it has no name; add one, or delete the row"
            yield f"row {person.row.number}: {cause}"
    for *others, last in rows_of.values():
        if others:
            rows = f"rows {', '.join(str(each.row.number) for each in others[:10])} and {last.row.number}"
            yield f"{rows} have the same name, {quoted(last.name)}; delete one, or add an initial"
