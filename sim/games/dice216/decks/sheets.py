"""Turns the bytes of a deck file into rows of cells, and rows into a workbook."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sim.games.dice216.decks.cards import DeckError, DeckFault
from sim.spreadsheets import reading
from sim.spreadsheets.reading import Sheet, SheetError

MOST_BYTES = 5_000_000

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def sheets(content: bytes, name: str) -> list[Sheet]:
    """As `reading.sheets`, with the file's faults as the deck's."""
    if len(content) > MOST_BYTES:
        raise DeckError.because(name, "the file is over 5 MB; save only the list of cards")
    try:
        return [sheet._replace(rows=_rows(sheet, name)) for sheet in reading.sheets(content)]
    except SheetError as error:
        raise DeckError.because(name, error.cause) from None


def _rows(sheet: Sheet, name: str) -> Iterator[list[Any]]:
    try:
        yield from sheet.rows
    except SheetError as error:
        raise DeckError(name, [DeckFault(error.row, "", error.cause)]) from None


def workbook_of(title: str, rows: Iterable[Sequence[str | int | None]]) -> bytes:
    """The first row is the header. Text stays text, also when it is typed over: no formula and no date."""
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "A2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(
                number, column, _NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value
            )
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
                size = sheet.column_dimensions[get_column_letter(column)]
                size.width = max(size.width, min(len(value) + 2, 40))
            if number == 1:
                cell.font = Font(bold=True)
    book.save(file)
    return file.getvalue()
