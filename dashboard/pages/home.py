"""The service's front page: what can I do here, and who leads?"""

import contextlib
from collections import Counter

import streamlit as st

from dashboard import choices, links, live, parts, visit
from dashboard.ladders import standing, table
from dashboard.page import StorePage
from sim.for_pages.common import AleaError, Store, counted
from sim.for_pages.contests import zone_for
from sim.for_pages.games import Game, game_names, get_game
from sim.for_pages.results import Registry
from sim.for_pages.service import Board, Overview, names, overview, times

_MOST_RUNGS, _MOST_RUNS, _LOOK_SECONDS = 10, 5, 10


def show(store: Store) -> None:
    entered = Counter(entry.bot.game for entry in Registry(store).standing())
    games = [get_game(name) for name in sorted(game_names(), key=lambda name: -entered[name])]

    def now() -> tuple[list[Board], list[tuple[str, Overview]]]:
        boards = [standing.read(store, game.name, game.default_players).board for game in games]
        return boards, [(each.sentence, each) for each in _contests(store)]

    boards, contests = shown = now()
    _lead()
    if contests:
        parts.heading("Contests")
    for _, contest in contests:
        _show_contest(contest)
    parts.heading("The ladder")
    for tab, game, board in zip(st.tabs([game.title for game in games]), games, boards, strict=True):
        with tab:
            _show_ladder(game, board)
    _show_runs(store)
    live.keep_drawing("home", lambda: None, lambda: now() != shown, _LOOK_SECONDS)


def _lead() -> None:
    parts.answer("Write a bot and see how it ranks, or play against the bots yourself.")
    actions = {"submit": "Submit a bot", "play": "Play a game"}
    if visit.viewer().is_organiser:
        actions |= {"contest": "Hold a contest", "launch": "Launch a run"}
    buttons = "".join(f'<a href="./{path}">{label}</a>' for path, label in actions.items())
    parts.html(f'<div class="alea-actions">{buttons}</div>')


def _contests(store: Store) -> list[Overview]:
    """Those that have not ended, or else the newest."""
    seen = []
    for name in names(store):
        with contextlib.suppress(AleaError):  # its own page says what is wrong
            seen.append(overview(store, visit.viewer(), name))
    return [each for each in seen if each.state != "done"] or seen[:1]


def _show_contest(seen: Overview) -> None:
    said = [seen.sentence]
    if seen.state == "open":
        own = seen.own
        said.append(f"{seen.setting}. Deadline: {seen.time((own and own.extension) or seen.deadline)}.")
        if own:
            said.append(f"Your entry is {own.handle}." if own.bot else "You have no entry yet.")
    parts.note(
        " ".join(said), " ", parts.Link(f"Open {seen.name}", links.link_to("contest", contest=seen.name))
    )


def _show_ladder(game: Game, board: Board) -> None:
    players = game.default_players
    if not board.rungs:
        parts.text("The first bots are playing for their ranks.")
        return
    for rung in board.rungs:
        if not rung.bot.builtin and rung.bot.author == visit.viewer().name:
            parts.text(f"Your bot {standing.place_in_words(rung, board)}")
    table.show_rungs(board, players, top=_MOST_RUNGS)
    whole = links.link_to("ladder", game=game.name, players=players)
    parts.caption(
        f"Games of {counted(players, 'player')}. A higher Elo is stronger, and ± is its 95% interval. ",
        parts.Link(f"See the whole ladder of {counted(len(board.rungs), 'bot')}", whole),
    )


def _show_runs(store: Store) -> None:
    manifests, known = choices.manifests(store), game_names()
    zone = zone_for(store, visit.viewer().name)
    rows: list[list[parts.Cell]] = []
    for name in choices.newest_first(store)[:_MOST_RUNS]:
        if run := manifests.get(name):
            link = parts.Link(name, links.link_to("ranking", run=name))
            game = get_game(run.game).title if run.game in known else run.game
            rows.append([link, game, len(run.bots), times.shown(run.created, zone)])
    if rows:
        parts.heading("Latest runs")
        parts.table(["Run", "Game", ">Bots", "Started"], rows, with_download=False)


PAGE = StorePage("Home", "home", 100, show)
