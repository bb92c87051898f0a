"""Finds a deck's table in a file: its header, and its rows by column."""

import contextlib
import difflib
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from sim.games.dice216.decks import cells as deck_cells
from sim.games.dice216.decks.cards import DeckError, DeckProblem
from sim.spreadsheets.cells import plain, quoted, word
from sim.spreadsheets.reading import SAVE_AGAIN, Sheet, SheetError, sheets

HEADER_WITHIN = 50  # rows
MOST_ROWS = 20_000  # empty ones included
_TOTALS = ("total", "totals", "grandtotal", "subtotal")
_OTHER_NAMES = {
    "type": "kind",
    "face": "faces",
    "sum": "total",
    "point": "points",
    "pts": "points",
    "copy": "copies",
    "count": "copies",
    "quantity": "copies",
    "qty": "copies",
    "cardname": "name",
    "title": "name",
}


class Layout(NamedTuple):
    columns: tuple[str, ...]
    required: tuple[str, ...]


class Row(NamedTuple):
    number: int
    cells: Mapping[str, Any]
    overflows: bool = False  # it has more cells than the header


class Table(NamedTuple):
    rows: Iterator[Row]
    encoding: str  # of text that is not Unicode


def _places(header: Sequence[Any], layout: Layout) -> dict[str, list[int]]:
    """Where each known column stands. Another name counts only where the column's own is missing."""
    words = [word(cell) for cell in header]
    places: dict[str, list[int]] = {}
    for place, heading in enumerate(words):
        other = _OTHER_NAMES.get(heading)
        column = other if other and other not in words else heading
        if column in layout.columns:
            places.setdefault(column, []).append(place)
    return places


def _header_problems(header: Sequence[Any], layout: Layout) -> Iterator[tuple[str, str]]:
    places = _places(header, layout)
    used = {place for found in places.values() for place in found}
    others = {word(cell): cell for place, cell in enumerate(header) if place not in used}
    for column in layout.columns:
        if len(places.get(column, ())) > 1:
            yield column, "the header has it twice; remove or rename one"
        elif column not in places and (near := difflib.get_close_matches(column, others, 1, 0.72)):
            # Ignoring a misspelt `copies` would silently give another deck.
            if column != "name":
                yield column, f"the header has {quoted(others[near[0]])} instead; rename it"
        elif column not in places and column in layout.required:
            yield column, "the header has no such column; add it"


def _find_header(sheet: Sheet, layout: Layout) -> tuple[int, list[Any]] | None:
    for number, cells in enumerate(islice(sheet.rows, HEADER_WITHIN), 1):
        places = _places(cells[:200], layout)
        if "kind" in places and len(places) > 1:
            return number, cells[:200]
    return None


def _table(content: bytes, name: str, layout: Layout, encoding: str | None) -> tuple[Sheet, int, list[Any]]:
    found, misread = [], []
    for sheet in sheets(content, encoding):
        try:
            if header := _find_header(sheet, layout):
                found.append((sheet, *header))
        except SheetError as error:  # perhaps only under this delimiter
            misread.append(error)
    whole = [table for table in found if set(layout.required) <= _places(table[2], layout).keys()]
    if len(whole) > 1 and whole[0][0].title:
        titles = ", ".join(quoted(sheet.title) for sheet, *_ in whole)
        raise DeckError.because(name, f"the sheets {titles} each hold a deck; hide or remove all but one")
    if found:
        return (whole or found)[0]
    if misread:
        raise misread[0]
    wanted = ", ".join(layout.columns)
    raise DeckError.because(name, f"no row names the columns ({wanted}); add that header, and {SAVE_AGAIN}")


def _sums_up(row: Sequence[Any], cells: Mapping[str, Any]) -> bool:
    """Whether it is a spreadsheet's line of totals: it starts with such a word, and names no kind of card."""
    label = next(filter(plain, row), None)
    return word(label) in _TOTALS and (label is cells.get("kind") or not plain(cells.get("kind")))


@contextlib.contextmanager
def _as_deck_error(name: str) -> Iterator[None]:
    try:
        yield
    except SheetError as error:
        raise DeckError(name, [DeckProblem(error.row, "", error.cause)]) from None


def table_of_file(content: bytes, name: str, layout: Layout, encoding: str | None = None) -> Table:
    with _as_deck_error(name):
        sheet, header_row, header = _table(content, name, layout, encoding)
    return Table(_rows_below(sheet, header_row, header, name, layout), sheet.encoding)


def _rows_below(sheet: Sheet, header_row: int, header: list[Any], name: str, layout: Layout) -> Iterator[Row]:
    if problems := [DeckProblem(header_row, *problem) for problem in _header_problems(header, layout)]:
        raise DeckError(name, problems)
    places = {column: found[0] for column, found in _places(header, layout).items()}
    with _as_deck_error(name):
        for number, row in enumerate(sheet.rows, header_row + 1):
            if number > MOST_ROWS:
                raise DeckError.because(name, f"it has over {MOST_ROWS:,} rows; delete those below the cards")
            cells = {column: row[place] for column, place in places.items() if place < len(row)}
            if row == header or not any(map(plain, cells.values())) or _sums_up(row, cells):
                continue
            if "name" in cells:
                cells["name"] = deck_cells.from_text(deck_cells.name(cells["name"]))
            yield Row(number, cells, any(map(plain, row[len(header) :])))


def rows_of_dicts(rows: Sequence[Mapping[str, Any]], name: str, layout: Layout) -> Iterator[Row]:
    header = list(dict.fromkeys(key for row in rows for key in row))
    if rows and (problems := [DeckProblem(None, *problem) for problem in _header_problems(header, layout)]):
        raise DeckError(name, problems)
    keys = {column: header[found[0]] for column, found in _places(header, layout).items()}
    for number, row in enumerate(rows, 1):
        cells = {column: row.get(key) for column, key in keys.items()}
        if any(map(plain, cells.values())):
            yield Row(number, cells)
