"""Turns the bytes of a deck file into rows of cells."""

from collections.abc import Iterator
from typing import Any

from sim.games.dice216.decks.cards import DeckError, DeckFault
from sim.spreadsheets import reading
from sim.spreadsheets.reading import Sheet, SheetError

MOST_BYTES = 5_000_000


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
