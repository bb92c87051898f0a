"""The deck file that a tuning writes."""

import os
from pathlib import Path

from sim.games.dice216.decks.cards import Deck
from sim.games.dice216.decks.files import deck_rows
from sim.games.dice216.decks.saving import Rows, deck_csv, rows_csv, rows_xlsx
from sim.paths import user_path
from sim.store import Store, files


def check_deck_target(file: Path, store: Store, replace: bool) -> None:
    files.check_target(user_path(file), store, (".csv", ".xlsx"), replace)


def write_deck(deck: Deck, file: Path, replace: bool, rows: Rows = ()) -> Path:
    """Returns the file. If its name was taken since it was checked, the deck goes beside it.

    `rows` are written in place of the deck's own, where its file had cards without copies too.
    """
    wanted = file = user_path(file)
    number = 1
    while os.path.lexists(file) and not replace:
        number += 1
        file = wanted.with_stem(f"{wanted.stem}-{number}")
    if file.suffix.lower() == ".csv":
        files.write_whole(file, rows_csv(rows) if rows else deck_csv(deck))
    else:
        files.write_whole(file, rows_xlsx(rows or deck_rows(deck)))
    return file
