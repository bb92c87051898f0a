"""Chooses a game, a table and the bots, and seats the person."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard import parts, visit
from dashboard.play.panel import Panel, panel_of
from dashboard.play.waiting import waiting
from sim.for_pages.common import AleaError, Store
from sim.for_pages.games import Game, Pulse, game_names, get_game
from sim.for_pages.service import OpenGames, opponents, refusal_of_users_bots, rules_of

LINKED = "table"
_LAST = "play's last table"  # that this tab started


def show(open_games: OpenGames, store: Store) -> None:
    parts.answer("Play a game against the bots.")
    with st.container():
        if open_games.is_in_play(last := st.session_state.get(_LAST, "")):
            parts.note("You have a game in play. Starting another ends it.")
            st.button("Back to your game", on_click=st.query_params.from_dict, args=({LINKED: last},))
    choices, about = st.columns(2, gap="large")
    with choices:
        games = {game.title: game for game in map(get_game, game_names())}
        game = games[_choose("Game", "game", list(games))]
        panel = panel_of(game)
        players = _choose_players(game)
        is_short = bool(panel.short_rules) and _choose("Length", "length", ["Full game", "Short"]) == "Short"
        rules = dict(panel.short_rules if is_short else {})
        for label, name in panel.offered_rules:
            rules[name] = _choose(label, name, list(rules_of(game)[name].choices))
        against = _choose_opponents(store, panel, players - 1)
        if st.button("Start the game", type="primary"):
            person = visit.person()
            begin(open_games, lambda pulse: open_games.start(game.name, against, rules, pulse, person=person))
    with about:
        parts.heading(f"How to play {game.title}")
        parts.bullets(panel.rules(game.options.parse(rules), players), "alea-rules")


def begin(open_games: OpenGames, start: Callable[[Pulse], str]) -> None:
    """A tab has one game in play, so clicks cannot use up the server's tables."""
    state = st.session_state
    try:
        with waiting("Setting the table") as pulse:
            table_id = start(pulse)
    except AleaError as error:
        parts.warning(str(error))
        return
    if open_games.is_in_play(last := state.get(_LAST, "")):
        open_games.leave(last)
    state[_LAST] = table_id
    st.query_params.from_dict({LINKED: table_id})
    st.rerun()


def _choose(label: str, key: str, options: list[Any], **more: Any) -> Any:
    return st.radio(label, options, key=f"play's {key}", horizontal=True, persist_state="session", **more)


def _choose_players(game: Game) -> int:
    return _choose(
        "Players, with you",
        f"players of {game.name}",
        list(game.players),
        index=game.players.index(game.default_players),
        format_func=lambda count: f"{count} and the house" if count == game.house_joins else str(count),
    )


def _choose_opponents(store: Store, panel: Panel, count: int) -> list[str]:
    known, refusal = opponents(store, panel.game.name), refusal_of_users_bots()
    labels = [label for label, each in known.items() if each.bot.builtin or not refusal]
    chosen = []
    for number in range(1, count + 1):
        with st.container(gap="xsmall"):
            label = st.selectbox(
                f"Opponent {number}",
                labels,
                labels.index(panel.first_opponent) if panel.first_opponent in labels else 0,
                key=f"play's opponent {number} in {panel.game.name}",
                persist_state="session",
            )
            parts.caption(known[label].bot.description.replace("`", ""))
        chosen.append(label)
    if refusal and len(labels) < len(known):
        parts.note(refusal)
    return chosen
