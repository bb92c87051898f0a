"""The form of the Launch page."""

from typing import Any

import streamlit as st

from dashboard import links, parts, visit
from dashboard.launching import fields
from sim.engine.game import Game
from sim.games import game_names, get_game
from sim.service.launches.plans import default_bots
from sim.service.launches.specs import Duel, Spec, Sweep, Tournament, Tuning, rules_of
from sim.store import Store
from sim.studies.deck_tuning import plan
from sim.studies.sweep.plan import PLAYERS

_KINDS: dict[str, type[Spec]] = {
    "Tournament": Tournament,
    "Duel": Duel,
    "Sweep": Sweep,
    "Deck tuning": Tuning,
}
_PURPOSES = {
    Tournament: "A tournament ranks bots, and stores its games.",
    Duel: "A duel plays two bots until it is clear which is better.",
    Sweep: "A sweep shows what another rule, deck or table size changes.",
    Tuning: "A tuning proposes card points that even out value for difficulty.",
}
_GAMES = {
    Tournament: "Games",
    Duel: "Games, at most",
    Sweep: "Games a variant",
    Tuning: "Games a measurement",
}


def ask(store: Store) -> Spec:
    """Draws it, and gives what it holds now, unchecked."""
    with st.container(horizontal=True):
        kind = links.choose("Job", "kind", _KINDS)
        names = [plan.GAME] if kind is Tuning else game_names()
        if len(names) > 1:
            names = [links.choose("Game", "game", {get_game(name).title: name for name in names})]
    game = get_game(names[0])
    parts.caption(_PURPOSES[kind])
    given: dict[str, Any] = {"game": game.name}
    if kind is Duel:
        given["bots"] = fields.duel_sides(store, game)
    else:
        default = default_bots(game.name, kind is Tuning)
        given["bots"] = fields.bots(store, game, f"{game.name} {kind is Tuning}", default)
    if kind is Sweep:
        given["vary"] = fields.varied(game)
    deck = fields.value_of(game, rules_of(game)["deck"]) if kind is Tuning else None
    given |= _sizes(kind, game, PLAYERS in given.get("vary", ()))
    if kind is Tuning:
        given["locks"] = _locks()
    with parts.folded("Rules, seed and thinking time"):
        given["rules"] = fields.rules(game, without=["deck"] if deck else given.get("vary", ()))
        given["seed"] = fields.text("Seed", "seed", placeholder="Drawn when you start") or None
        given["lifts_mean_time"] = fields.lifts_mean_time(visit.settings().mean_time, "form")
    if deck and not isinstance(deck, str):
        given["rules"]["deck"] = deck
    return kind(**given)


def _sizes(kind: type[Spec], game: Game, varies_players: bool) -> dict[str, Any]:
    columns, given = iter(st.columns(3)), dict[str, Any]()
    if not varies_players:
        with next(columns):
            given["players"] = fields.players(game, game.name)
    with next(columns):
        given["games"] = games(kind, "form")
    with next(columns):
        if kind is Duel:
            given["precision"] = st.number_input(
                "Precision, ± Elo",
                0.5,
                400.0,
                10.0,
                1.0,
                "%g",
                key="launch precision",
                persist_state="session",
            )
        elif kind is Tuning:
            given["points"] = points("form")
        else:
            given["name"] = fields.text("Name", "name", placeholder="The game and the time") or None
    return given


def games(kind: type[Spec], key: str, usual: int | None = None) -> str:
    usual = usual or kind.model_fields["games"].default
    hint = "As 50000, 50k or 1M." + " A tuning takes ten measurements." * (kind is Tuning)
    return fields.text(_GAMES[kind], f"{key} games of {kind.__name__}", f"{usual:,}", hint=hint)


def points(key: str) -> str | None:
    hint = "The range for the new points. If empty, from 1 to twice the deck's highest."
    return fields.text("Points", f"{key} points", placeholder="As 3-20", hint=hint) or None


def _locks() -> tuple[str, ...]:
    placeholder = "Names or rows, with semicolons: a triple; 2-13"
    typed = fields.text("Locked cards", "locks", placeholder=placeholder, hint="They keep their points.")
    return tuple(lock.strip() for lock in typed.split(";") if lock.strip())
