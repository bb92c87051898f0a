"""Writes deck files that `files` reads back unchanged."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from sim.games.dice216.decks.cards import Deck, HelpDeck
from sim.games.dice216.decks.cells import as_text, from_text
from sim.games.dice216.decks.files import OBJECTIVES, deck_rows
from sim.games.dice216.moves import HELP_KINDS, HELP_VALUES
from sim.spreadsheets.writing import csv_bytes, xlsx_bytes

Rows = Sequence[Mapping[str, Any]]  # by the columns of `OBJECTIVES`

# Words, numbers, faces, and names that `as_text` has given the apostrophe that reading removes.
_HARMLESS = r"^(?:['\p{L}]|[0-9 /]*$)"


def deck_csv(deck: Deck) -> bytes:
    if any(card.name for card in deck.objectives):
        return rows_csv(deck_rows(deck))
    return csv_bytes(_frame(deck_rows(deck)).drop("name"), harmless=_HARMLESS, quote_style="never")


def help_deck_csv(deck: HelpDeck) -> bytes:
    values = [value or None for value in HELP_VALUES]
    frame = pl.DataFrame({"kind": HELP_KINDS, "value": values, "copies": deck.copies})
    return csv_bytes(frame.filter(pl.col("copies") > 0), quote_style="never")


def rows_csv(rows: Rows) -> bytes:
    return csv_bytes(_frame(rows), harmless=_HARMLESS, null_value='""')


def rows_xlsx(rows: Rows) -> bytes:
    table: list[Sequence[Any]] = [OBJECTIVES.columns]
    for row in rows:
        name, *others = (row[column] for column in OBJECTIVES.columns)
        # A workbook marks text as such, so only a name's own apostrophe needs another before it.
        table.append([name if from_text(name) == name else as_text(name), *others])
    return xlsx_bytes("Deck", table)


def _frame(rows: Rows) -> pl.DataFrame:
    """A column of numbers becomes text if one of its cells is."""
    columns = {column: [row[column] for row in rows] for column in OBJECTIVES.columns}
    return pl.DataFrame(columns | {"name": list(map(as_text, columns["name"]))}, strict=False)
