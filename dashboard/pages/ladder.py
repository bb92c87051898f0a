"""Who leads now, among all submitted bots? Its link can also name a bot, a challenge or a diagnosis."""

from collections import Counter

import streamlit as st

from dashboard import links, live, parts, visit
from dashboard.diagnoses import one as diagnosis
from dashboard.ladders import bot_page, challenge, standing, table
from dashboard.page import StorePage
from sim.for_pages.common import Store, Verdict, counted, games_on_deals, listed
from sim.for_pages.games import Game, game_names, get_game
from sim.for_pages.results import CENTRE, Registry
from sim.for_pages.service import RANKING_LEGEND, Board, Ladder, Rung

_MOST_DRAWN, _MOST_ARRIVALS, _LOOK_SECONDS = 15, 5, 2


def show(store: Store) -> None:
    if number := st.query_params.get("challenge"):
        challenge.show(store, number)
    elif number := st.query_params.get("diagnosis"):
        diagnosis.show_linked(store, number)
    elif label := st.query_params.get("bot"):
        bot_page.show(store, label)
    else:
        _show_ladder(store)


def _show_ladder(store: Store) -> None:
    game, players = _choose_ladder(store)

    def now() -> Ladder:
        return standing.read(store, game.name, players)

    board, arrivals = now()
    viewer = visit.viewer()
    own = [rung for rung in board.rungs if viewer.name and rung.bot.author == viewer.name]
    with st.container():
        _lead(board, bool(arrivals), own)
    live.keep_drawing(
        "arrivals",
        lambda: _show_arrivals(store, now()),
        lambda: now().board != board or bool(now().arrivals) != bool(arrivals),
        _LOOK_SECONDS,
    )
    if board.rungs:
        _show_board(board, players, own)


def _choose_ladder(store: Store) -> tuple[Game, int]:
    games = {name: get_game(name) for name in game_names()}
    entered = Counter(entry.bot.game for entry in Registry(store).standing())
    busiest = max(games, key=entered.__getitem__)
    with st.container(horizontal=True, key="alea-ladder-choice"):
        game = links.choose("Game", "game", games, busiest, lambda name: games[name].title)
        return game, standing.choose_players(game)


def _lead(board: Board, has_arrivals: bool, own: list[Rung]) -> None:
    ranked = [rung for rung in board.rungs if rung.rank_low is not None]
    has_begun = board.anchors or not all(rung.bot.builtin for rung in board.rungs)
    parts.answer(_verdict(ranked) if has_begun else "The first bots will be ranked soon.")
    if own and own[0] not in ranked[:1]:
        parts.text(f"Your best: {standing.place_in_words(own[0], board)}")
    if not has_arrivals and all(rung.bot.builtin for rung in board.rungs):
        parts.text(
            "Nobody has a bot on this ladder yet. ",
            parts.Link("Submit one", "./submit"),
            " as a file, or edit a template in the page. It is checked, and then ranked here.",
        )
    if any(map(standing.is_provisional, board.rungs)):
        parts.note(f"This ladder has not settled yet. {standing.PROVISIONAL_MEANS}")
    elif has_arrivals and ranked:
        parts.caption("These ratings will be played for again once the new bots have joined them.")
    elif ranked:
        parts.caption("This ladder has settled: every rating comes from games against the same field.")


def _verdict(ranked: list[Rung]) -> Verdict:
    if not ranked:
        return Verdict("No bot has a rank on this ladder")
    first, *others = ranked
    leads = f"{first.label} leads a ladder of {counted(len(ranked), 'bot')} with {standing.elo(first)} Elo"
    if close := [rung.label for rung in others if rung.rank_low == 1]:
        leads += f", but {listed(close, 2)} may be as strong"
    return Verdict(leads, sample=games_on_deals(first.games, first.deals))


def _show_arrivals(store: Store, ladder: Ladder) -> None:
    standing.show_runner_state(store)
    if ladder.arrivals:
        rows = []
        for each in sorted(ladder.arrivals, key=lambda each: each.state != "running")[:_MOST_ARRIVALS]:
            name = f"{each.bot.label}@{each.bot.short_version}"
            rows.append([name, standing.state_in_words(each), standing.progress_in_words(each)])
        parts.table(["Not ranked yet", "State", ">Played"], rows, with_download=False)
        if more := len(ladder.arrivals) - len(rows):
            parts.caption(f"And {more:,} more.")


def _show_board(board: Board, players: int, own: list[Rung]) -> None:
    rated = [rung for rung in board.rungs if rung.elo is not None]
    drawn = [rung for place, rung in enumerate(rated) if place < _MOST_DRAWN or rung in own]
    standing.show_chart(drawn, board)
    if len(drawn) < len(rated):
        best = f"The chart shows the best {_MOST_DRAWN} of {len(rated)} bots"
        parts.caption(f"{best}, and yours." if own else f"{best}.")
    table.show_rungs(board, players)
    parts.caption(f"A bot's name leads to its own page, where you can challenge it. {RANKING_LEGEND}")
    if not board.anchors:
        return
    parts.caption(
        f"The anchors are the built-in bots {listed(board.anchors)}. Their average stays at {CENTRE:.0f}, "
        "so you can compare ratings over time. A summit is a strong built-in bot to climb towards. "
        "A placement is a new version's first games on the ladder, and any faults are counted in those."
    )


PAGE = StorePage("Ladder", "ladder", 110, show)
