"""A roster that is only a list: each row is somebody, and its cells show what they are."""

import re
from itertools import pairwise

from sim.service.rosters import names
from sim.service.rosters.table import Person, Roster, Row, Table
from sim.spreadsheets.cells import quoted
from sim.spreadsheets.reading import SheetError

_BULLET = re.compile(r"^([-*\u2022]|\d{1,4}[.)])\s+")
_TITLE = re.compile(r"\b(roster|list|class|course|report|export|exported)\b|:$", re.IGNORECASE)
_ADD_HEADER = "add a header row with Name, or with First name and Last name"


def read_list(splits: list[Table]) -> Roster:
    """`splits` is one sheet, or one text under each delimiter, the comma first."""
    table = next((each for each in splits[1:] if 2 * _split_rows(each) > len(each.rows)), splits[0])
    # A spreadsheet writes no space after a comma, so a person typed this: Lee, Ann.
    is_turned = table.delimiter == "," and any(
        ", " in row.cells[0] for each in splits[1:2] for row in each.rows
    )
    _check_first(table.rows)
    found = {row.number: _name_cells(row) for row in table.rows}
    pairs = [cells for cells in found.values() if len(cells) == 2]
    is_first_whole = not is_turned and all(" " in cells[0] for cells in pairs)
    is_second_alike = len(pairs) > 2 and len({cells[1] for cells in pairs}) == 1
    people = []
    for row in table.rows:
        cells = found[row.number]
        if len(cells) > 2 or (len(cells) == 2 and (is_first_whole or is_second_alike)):
            cause = f"it is not clear which cells are the name; put one person in a row, and {_ADD_HEADER}"
            raise SheetError(cause, row.number)
        people.append(Person(names.whole_name((", " if is_turned else " ").join(cells)), row))
    return Roster(_headings(table.rows), people, ["It has no header, so every row was read as a name."])


def _split_rows(table: Table) -> int:
    return sum(len(row.cells) > 1 for row in table.rows)


def _name_cells(row: Row) -> list[str]:
    """Words before codes such as 7b or s1234, those before an address, and that before a bare number."""
    cells = [_BULLET.sub("", cell) for cell in row.cells if cell]
    lettered = [cell for cell in cells if any(map(str.isalpha, cell)) and not names.is_address(cell)]
    words = [cell for cell in lettered if not any(map(str.isdigit, cell.partition("<")[0]))]
    if len(words) == 3 and "," not in (name := names.whole_name(", ".join(words))):  # Lee, Al, Jr.
        return [name]
    return words or [*lettered, *map(names.of_address, filter(names.is_address, cells)), *cells][:1]


def _check_first(rows: list[Row]) -> None:
    """A title, or a header in words that are not known, must not be invited."""
    if len(rows) < 2:
        return
    first, *others = rows
    text, texts = " ".join(first.cells), [" ".join(row.cells) for row in others]
    has_gaps = [after.number > before.number + 1 for before, after in pairwise(rows)]
    signs = (
        _TITLE.search(text) and not any(map(_TITLE.search, texts)),
        "@" not in text and all("@" in each for each in texts),
        len(others) > 1 and has_gaps[0] and not any(has_gaps[1:]),
        len(others) > 1 and first.filled == 1 < min(row.filled for row in others) and " " in text,
        len(others) > 2 and {_has_digit(each) for each in texts} == {not _has_digit(text)},
    )
    if any(signs):
        cause = f"{quoted(text)} may be a title or a name; {_ADD_HEADER}, above the names"
        raise SheetError(cause, first.number)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text.split("@")[0].rpartition(" ")[0] if "@" in text else text))


def _headings(rows: list[Row]) -> list[str]:
    places = range(max(len(row.cells) for row in rows))
    address = next((place for place in places if any(names.is_address(row.at(place)) for row in rows)), None)
    return ["email" if place == address else "" for place in places]
