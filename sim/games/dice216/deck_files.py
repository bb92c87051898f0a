"""Reads and writes deck files."""

import csv
import functools
import io
from pathlib import Path

from sim.games.dice216.decks import Deck, HelpDeck, Objective
from sim.games.dice216.moves import HELP_CARDS, HELP_KINDS, HELP_VALUES

STAND_IN = "stand-in"


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def read_deck(path: Path) -> Deck:
    objectives = tuple(
        Objective(
            kind=row["kind"],
            faces=tuple(map(int, row["faces"].replace("/", " ").split())),
            total=int(row["total"] or 0),
            points=int(row["points"]),
            copies=int(row["copies"]),
        )
        for row in _rows(path)
    )
    return Deck(name=path.name, objectives=objectives)


def read_help_deck(path: Path) -> HelpDeck:
    cards, copies = list(zip(HELP_KINDS, HELP_VALUES, strict=True)), [0] * HELP_CARDS
    for row in _rows(path):
        copies[cards.index((row["kind"], int(row["value"] or 0)))] += int(row["copies"])
    return HelpDeck(name=path.name, copies=tuple(copies))


def deck_csv(deck: Deck) -> bytes:
    rows = [
        f"{card.kind},{card.faces_text},{card.total or ''},{card.points},{card.copies}"
        for card in deck.objectives
    ]
    return "\n".join(["kind,faces,total,points,copies", *rows, ""]).encode()


def help_deck_csv(deck: HelpDeck) -> bytes:
    cards = zip(HELP_KINDS, HELP_VALUES, deck.copies, strict=True)
    rows = [f"{kind},{value or ''},{copies}" for kind, value, copies in cards if copies]
    return "\n".join(["kind,value,copies", *rows, ""]).encode()


@functools.cache
def stand_in_deck() -> Deck:
    return read_deck(Path(__file__).with_name("stand_in_deck.csv")).model_copy(update={"name": STAND_IN})


@functools.cache
def stand_in_help_deck() -> HelpDeck:
    return read_help_deck(Path(__file__).with_name("stand_in_help.csv")).model_copy(update={"name": STAND_IN})
