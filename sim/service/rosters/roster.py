"""Reads a roster, or says all that is wrong with it."""

from collections.abc import Iterator
from pathlib import Path

from sim.errors import AleaError, BadFileError, Option
from sim.paths import user_path
from sim.service.rosters.names import typed
from sim.service.rosters.table import MOST_NAMES, TOO_MANY, Person, Roster, Row, Table, table_of
from sim.service.rosters.with_header import find_header, read_below
from sim.service.rosters.without_header import read_list
from sim.spreadsheets.cells import quoted
from sim.spreadsheets.encodings import how_names_read
from sim.spreadsheets.reading import MOST_BYTES, SAVE_AGAIN, SheetError, sheets
from sim.studies.check.registering import checked_author

_MOST_PROBLEMS = 20


def roster_of_one(name: str) -> Roster:
    return Roster([], [Person(checked_author(typed(name), "NAME"), Row(1, []))], [])


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    try:
        with user_path(path).open("rb") as file:
            return parse_roster(file.read(MOST_BYTES + 1), path.name, encoding)
    except OSError as error:
        raise BadFileError(
            f"Cannot read the roster {path}: {error.strerror}. Name a CSV, xlsx or text file."
        ) from None


def parse_roster(content: bytes, name: str, encoding: str | None = None) -> Roster:
    try:
        roster = _roster(content, encoding)
    except SheetError as error:
        raise BadFileError(f"Roster {name!r}: {error}.") from None
    if not (problems := list(_problems(roster.people))):
        return roster
    message = f"Roster {name!r}: {problems[0]}."
    if len(problems) > 1:
        lines = [f"{problem}." for problem in problems[:_MOST_PROBLEMS]]
        if len(problems) > _MOST_PROBLEMS:
            lines.append(f"And {len(problems) - _MOST_PROBLEMS} more.")
        message = "\n  ".join([f"Roster {name!r} has {len(problems)} problems:", *lines])
    if read := how_names_read(roster.encoding, roster.names):
        raise BadFileError(f"{message}\nIt {read}. If a name looks wrong, set ", Option("encoding"), ".")
    raise BadFileError(message)


def _roster(content: bytes, encoding: str | None) -> Roster:
    if content.lstrip().startswith((b"%PDF", b"{\\rtf", b"<", b"\x89PNG", b"\xff\xd8")):
        raise SheetError(f"it is a document or a picture, not a table; {SAVE_AGAIN}")
    found, tables, misread = sheets(content, encoding), [], []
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
        roster = read_below(max(headers, key=lambda header: header.merit))
    else:
        roster = read_list(tables) if tables else Roster([], [], [])
    if not 0 < len(roster.people) <= MOST_NAMES:
        raise SheetError(TOO_MANY if roster.people else "it has no names; put one in each row")
    return roster._replace(encoding=found[0].encoding)


def _check_one_sheet(tables: list[Table]) -> None:
    if len(tables) > 1 and tables[0].title:
        titles = ", ".join(quoted(table.title) for table in tables[:10])
        raise SheetError(f"the sheets {titles} could each be the roster; hide or remove all but one")


def _problems(people: list[Person]) -> Iterator[str]:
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
