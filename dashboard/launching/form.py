"""The form of the Launch page. Its fields follow from the options of the chosen kind of request."""

from typing import Any

import streamlit as st

from dashboard import links, parts, visit
from dashboard.launching import fields
from sim.for_pages.common import Store
from sim.for_pages.games import Game, game_names, get_game
from sim.for_pages.service import GAME as GAME_WITH_CARDS
from sim.for_pages.service import KINDS, PLAYERS, Launch, default_bots, rules_of

_FOLDED = ("seed", "move_time")
GOALS = ("even_seats", "fewer_shared_wins", "rounds", "solo_wins")
_FIELDS_IN_A_ROW = 3


def ask(store: Store) -> Launch:
    """Draws it, and gives what it holds now, unchecked."""
    with st.container(horizontal=True):
        kind = links.choose("Job", "kind", {each.label: name for name, each in KINDS.items()})
        request = KINDS[kind].request
        takes_deck = "deck" in request.model_fields
        names = [GAME_WITH_CARDS] if takes_deck else game_names()
        if len(names) > 1:
            names = [links.choose("Game", "game", {get_game(name).title: name for name in names})]
    game = get_game(names[0])
    parts.caption(request.__doc__ or "")
    given: dict[str, Any] = {"game": game.name}
    if "bots" in request.model_fields:
        given["bots"] = fields.bots(
            store, game, f"{game.name} {kind == 'tournament'}", default_bots(game.name, kind)
        )
    else:
        given["bots"] = fields.duel_sides(store, game)
    if kind == "search":
        given |= _goals(game)
        given["vary"] = fields.free_to_change(game)
    elif "vary" in request.model_fields:
        given["vary"] = fields.varied(game)
    deck = fields.value_of(game, rules_of(game)["deck"]) if takes_deck else None

    left_out = {*_FOLDED, *GOALS, "like", *({PLAYERS} & given.get("vary", {}).keys())}
    shown = [name for name in request.labels() if name not in left_out]
    columns = [column for _ in shown[::_FIELDS_IN_A_ROW] for column in st.columns(_FIELDS_IN_A_ROW)]
    for name, column in zip(shown, columns, strict=False):
        with column:
            given[name] = (
                fields.players(game, game.name) if name == PLAYERS else fields.option(kind, name, "form")
            )
    varied = given.get("vary", ()) if kind == "sweep" else ()  # a search begins from the present value
    with parts.folded("Rules, seed and thinking time"):
        given["rules"] = fields.rules(game, without=["deck"] if deck else varied)
        given |= {name: fields.option(kind, name, "form") for name in _FOLDED}
        given["lifts_mean_time"] = fields.lifts_mean_time(visit.settings().mean_time, "form")
    if deck and not isinstance(deck, str):
        given["rules"]["deck"] = deck
    return Launch(kind=kind, **given)


def _goals(game: Game) -> dict[str, Any]:
    parts.heading("Your goals")
    names, found = [name for name in GOALS if name != "solo_wins" or 1 in game.players], {}
    for name, column in zip(names, st.columns(len(names), vertical_alignment="bottom"), strict=True):
        with column:
            found[name] = fields.option("search", name, "goal")
    return found
