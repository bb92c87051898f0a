"""Reads deck files. Every reader raises `DeckError`, with all of a deck's problems."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.games.dice216.decks import cells
from sim.games.dice216.decks.cards import Deck, DeckError, DeckProblem, HelpDeck, objective_problems
from sim.games.dice216.decks.tables import Layout, Row, rows_of_dicts, table_of_file
from sim.games.dice216.kinds import KINDS
from sim.games.dice216.moves import HELP_CARDS, HELP_KINDS, HELP_VALUES
from sim.games.dice216.state import MOST_CARDS
from sim.paths import user_path
from sim.spreadsheets.reading import MOST_BYTES

STAND_IN = "stand-in"

OBJECTIVES = Layout(("name", "kind", "faces", "total", "points", "copies"), ("kind", "points"))
_HELP = Layout(("kind", "value", "copies"), ("kind", "value"))
_HELP_CARDS = list(zip(HELP_KINDS, HELP_VALUES, strict=True))

Card = dict[str, Any]
_READERS: dict[str, Callable[[Any, Card], Any]] = {
    "name": lambda cell, _: cells.name(cell),
    "faces": lambda cell, card: cells.faces(cell, in_rolls=card.get("kind") == "rolls"),
    "total": lambda cell, _: cells.whole_number(cell, empty=0),
    "value": lambda cell, _: cells.whole_number(cell, empty=0),
    "points": lambda cell, _: cells.whole_number(cell),
    "copies": lambda cell, _: cells.whole_number(cell, empty=1),
}


def read_deck(path: Path, *, display: int = 1, encoding: str | None = None) -> Deck:
    """`display` is how many cards the deck must be able to lay out."""
    return parse_deck(_content(path), path.name, display=display, encoding=encoding)


def parse_deck(content: bytes, name: str, *, display: int = 1, encoding: str | None = None) -> Deck:
    """From the bytes of a CSV or xlsx file, whatever its name."""
    table = table_of_file(content, name, OBJECTIVES, encoding)
    return _deck(table.rows, name, display).model_copy(update={"encoding": table.encoding})


def deck_from_rows(rows: Sequence[Mapping[str, Any]], name: str, *, display: int = 1) -> Deck:
    """From an editor's cells, by column. Problems count the rows from 1."""
    return _deck(rows_of_dicts(rows, name, OBJECTIVES), name, display)


def read_help_deck(path: Path, encoding: str | None = None) -> HelpDeck:
    return parse_help_deck(_content(path), path.name, encoding)


def parse_help_deck(content: bytes, name: str, encoding: str | None = None) -> HelpDeck:
    rows = table_of_file(content, name, _HELP, encoding).rows
    cards, problems = _cards(rows, name, _HELP, HELP_KINDS, _help_problems)
    if problems:
        raise DeckError(name, problems)
    copies = [0] * HELP_CARDS
    for card in cards:
        copies[_HELP_CARDS.index((card["kind"], card["value"]))] += card["copies"]
    return HelpDeck(name=name, copies=tuple(copies))


def _content(path: Path) -> bytes:
    try:
        if not user_path(path).is_file():
            raise DeckError.because(str(path), "there is no such file; give the path of a CSV or xlsx file")
        with user_path(path).open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise DeckError.because(str(path), f"it cannot be read ({cause}); check the path") from None


def _deck(rows: Iterable[Row], name: str, display: int) -> Deck:
    cards, problems = _cards(rows, name, OBJECTIVES, tuple(KINDS), objective_problems)
    count = sum(max(1, card.get("copies", MOST_CARDS)) for card in cards)  # unread copies may be enough
    if 0 < count < display:
        cause = (
            f"it has too few cards ({count}) for a display of {display}; add cards, or lower the rule display"
        )
        problems.append(DeckProblem(None, "", cause))
    if problems:
        raise DeckError(name, problems)
    return Deck.model_validate({"name": name, "objectives": cards})


def _cards(
    rows: Iterable[Row],
    name: str,
    layout: Layout,
    kinds: Sequence[str],
    problems_of: Callable[[Card], Iterator[tuple[str, str]]],
) -> tuple[list[Card], list[DeckProblem]]:
    readers = {**_READERS, "kind": lambda cell, _: cells.kind(cell, kinds)}
    cards: list[Card] = []
    problems: list[DeckProblem] = []
    count = 0
    for row in rows:
        card: Card = {}
        found = []
        for column in layout.columns:
            try:
                card[column] = readers[column](row.cells.get(column), card)
            except ValueError as error:
                found.append((column, str(error)))
        count += max(1, card.get("copies", 1)) if card.get("copies") != 0 else 0
        if count > MOST_CARDS:
            cause = f"with this row the deck has over {MOST_CARDS:,} cards; remove rows or lower their copies"
            raise DeckError(name, [*problems, DeckProblem(row.number, "copies", cause)])
        if row.overflows:
            cause = 'it has more cells than the header; put quotes around a cell with commas, such as "1,2"'
            problems.append(DeckProblem(row.number, "", cause))
            cards.append({})
        elif card.get("copies") != 0:  # no copies sets a card aside
            problems += [DeckProblem(row.number, *problem) for problem in (*found, *problems_of(card))]
            cards.append(card)
    return cards, problems


def _help_problems(card: Card) -> Iterator[tuple[str, str]]:
    if {"kind", "value"} <= card.keys() and (card["kind"], card["value"]) not in _HELP_CARDS:
        values = ", ".join(str(value) for kind, value in _HELP_CARDS if kind == card["kind"] and value)
        wanted = f"needs one of the values {values}" if values else "takes no value; leave the cell empty"
        yield "value", f"{card['kind']} {wanted}"
    if card.get("copies", 0) < 0:
        yield "copies", f"{card['copies']} is not from 1 to {MOST_CARDS:,}"


def card_rows(file: Path, encoding: str | None) -> tuple[list[int], dict[int, Card]]:
    """The row of each objective of this sound deck, and the cells of the rows without copies."""
    in_play, set_aside = [], {}
    for row in table_of_file(_content(file), file.name, OBJECTIVES, encoding).rows:
        if cells.whole_number(row.cells.get("copies"), empty=1):
            in_play.append(row.number)
        else:
            typed = {column: row.cells.get(column) for column in OBJECTIVES.columns}
            set_aside[row.number] = {
                column: "" if cell is None else str(cell) for column, cell in typed.items()
            }
    return in_play, set_aside


def deck_rows(deck: Deck) -> list[dict[str, Any]]:
    """For an editor: what `deck_from_rows` turns back into this deck."""
    return [
        {"name": card.name, "kind": card.kind, "faces": card.faces_text, "total": card.total or None}
        | {"points": card.points, "copies": card.copies}
        for card in deck.objectives
    ]


@functools.cache
def stand_in_deck() -> Deck:
    return parse_deck(Path(__file__).with_name("stand_in_deck.csv").read_bytes(), STAND_IN, encoding="utf-8")


@functools.cache
def stand_in_help_deck() -> HelpDeck:
    return parse_help_deck(Path(__file__).with_name("stand_in_help.csv").read_bytes(), STAND_IN, "utf-8")
