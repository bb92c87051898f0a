"""Checks a request to tune a deck of 216. Nothing is played or stored."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sim.errors import InvalidOptionError, Option, unknown
from sim.games import get_game
from sim.games.dice216.decks.cards import MOST_POINTS, Deck
from sim.games.dice216.decks.files import STAND_IN, card_rows
from sim.games.dice216.options import Options
from sim.games.dice216.tuning.pricing import Bounds
from sim.store import Store
from sim.studies.deck_tuning.request import GAME, TuningRequest
from sim.tournament.alike import with_rules_of_its_run
from sim.tournament.plan import Plan, plan_run
from sim.tournament.requests import PlayRequest, RunRequest
from sim.tournament.schedule import schedule_of

BATCHES = 20  # of deals in the confirmation, whose spread gives its intervals
_MOST_GAMES = 10**8
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:(?:[-\u2013:]|\.\.|to)\s*(\d{1,9})\s*)?")


class TuningPlan(NamedTuple):
    run: Plan  # of one measurement of the deck as it was given
    deck: Deck
    rows: list[int]  # of each objective, in the deck's file
    bounds: Bounds
    set_aside: dict[int, dict[str, Any]]  # by row, the cells of the cards that have no copies


def plan_tuning(request: TuningRequest, store: Store) -> TuningPlan:
    """The store is only read, for its registered bots."""
    chosen, deck = get_game(request.game), request.deck
    if chosen.name != GAME:
        raise InvalidOptionError(
            f"{chosen.title} has no cards to tune. Tune {GAME}, or compare its rules with `alea sweep`."
        )
    given = {name.strip().lower(): value for name, value in request.rules.items()}
    if deck is not None and "deck" in given:
        raise InvalidOptionError(Option("deck"), " and ", Option("rules"), " both name the deck. Remove one.")
    if deck is not None:
        given["deck"] = deck
    request = with_rules_of_its_run(request.model_copy(update={"rules": given}), store)
    given = dict(request.rules)
    source = given.setdefault("deck", STAND_IN)
    given["deck"] = cards = Options.parse(given).deck
    rows, set_aside = list(range(2, len(cards.objectives) + 2)), dict[int, dict[str, Any]]()
    if isinstance(source, str | Path) and source != STAND_IN:
        rows, set_aside = card_rows(Path(source), given.get("encoding"))
    bounds = Bounds(*_range(request.points, cards), _locked(request.locks, cards, rows))
    if len(cards.objectives) < 2:
        raise InvalidOptionError(f"The deck {cards.name} has one kind of card, so there is nothing to tune.")
    if bounds.is_locked.all():
        raise InvalidOptionError(
            "Every card is locked, so none can be tuned. Remove a ", Option("locks"), "."
        )
    shared = request.model_dump(include=set(PlayRequest.model_fields) - {"rules"})
    run = plan_run(RunRequest(bots=request.bots or (chosen.coach,), rules=given, **shared), store)
    if run.manifest.games > _MOST_GAMES:
        raise InvalidOptionError("A tuning plays its ", Option("games"), " ten times. Give at most 100M.")
    deals = -(-run.manifest.deals // BATCHES) * BATCHES
    games = schedule_of(run.manifest).first_game(deals)
    return TuningPlan(
        run.with_changes(deals=deals, games=games, watched_deals=deals), cards, rows, bounds, set_aside
    )


def _range(text: str | None, deck: Deck) -> tuple[int, int]:
    if text is None:
        # Without a ceiling, a card that is hardly ever met would take all of the deck's points.
        return 1, min(MOST_POINTS, 2 * max(1, *(card.points for card in deck.objectives)))
    found = _RANGE.fullmatch(text)
    # A card without points yields nothing, so 0 is never proposed.
    low, high = (max(1, int(found[1])), int(found[2])) if found and found[2] else (1, 0)
    if not low < high <= MOST_POINTS:
        fix = f"Give a lower and a higher number from 1 to {MOST_POINTS}, such as 3-20."
        raise InvalidOptionError(Option("points"), f" cannot be {text[:40]!r}. {fix}")
    return low, high


def _locked(locks: Iterable[str], deck: Deck, rows: Sequence[int]) -> np.ndarray:
    is_locked = np.zeros(len(rows), bool)
    for lock in locks:
        is_locked |= _meant_by(lock, deck, rows)
    return is_locked


def _meant_by(lock: str, deck: Deck, rows: Sequence[int]) -> list[bool]:
    """For each card, whether the lock gives its name or its row."""
    labels = [card.label for card in deck.objectives]
    by_name = [_plain(label) == _plain(lock) for label in labels]
    found = _RANGE.fullmatch(lock if any(by_name) else re.sub(r"^rows?", "", _plain(lock)))
    by_row = [int(found[1]) <= row <= int(found[2] or found[1]) for row in rows] if found else []
    if any(by_name) and any(by_row) and by_name != by_row:
        fix = f"Write 'row {rows[by_name.index(True)]}' for the card, or 'row {lock}' for the row."
        raise InvalidOptionError(Option("locks"), f" {lock} could be a card's name or a row. {fix}")
    if any(by_name) or any(by_row):
        return by_name if any(by_name) else by_row
    if not found:
        raise unknown("card", lock[:120], set(labels))
    fix = f"The cards of {deck.name} are in rows {rows[0]} to {rows[-1]}, counted as in a spreadsheet."
    raise InvalidOptionError(Option("locks"), f" {lock} is not the row of a card. {fix}")


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())
