"""The rows of the deck file that a tuning reads."""

from pathlib import Path

from sim.games.dice216.decks import cells
from sim.games.dice216.decks.files import OBJECTIVES
from sim.games.dice216.decks.tables import table_of_file
from sim.paths import user_path


def card_rows(file: Path, encoding: str | None) -> list[int]:
    """Where a spreadsheet shows each objective of the sound deck in this file."""
    rows = table_of_file(user_path(file).read_bytes(), file.name, OBJECTIVES, encoding).rows
    return [row.number for row in rows if cells.whole_number(row.cells.get("copies"), empty=1)]
