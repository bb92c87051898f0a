"""An author's own bots and submissions. The organiser sees everyone's."""

from urllib.parse import quote

import streamlit as st

from dashboard import links, parts, visit
from dashboard.ladders import standing
from dashboard.submitting.forms import LINKED
from sim.for_pages.common import AleaError, Store
from sim.for_pages.contests import zone_for
from sim.for_pages.games import get_game
from sim.for_pages.results import BotVersion, Registry, rank_range, suffix
from sim.for_pages.service import Viewer, times
from sim.for_pages.service import receipts as submissions

_MOST_LISTED = 200
_CHOSEN, _RETIRED = "bot to retire", "outcome of retiring"
_OUTCOMES = {"waiting": "being checked", "restored": "registered again"}


def show(store: Store) -> None:
    viewer = visit.viewer()
    if bots := [entry.bot for entry in Registry(store).standing() if viewer.owns(entry.bot.author)]:
        parts.heading("Everyone's bots" if viewer.is_organiser else "Your bots")
        headings = ["Bot", "Game", "Rank", ">Elo", ">Games", "Source"]
        parts.table(headings, [_row(store, bot) for bot in bots], "bots")
        _offer_to_retire(store, bots)
    if told := st.session_state.pop(_RETIRED, None):
        parts.note(told)
    _show_submissions(store, viewer)


def _source(bot: BotVersion) -> parts.Link:
    """By the HTTP interface, which asks who is signed in at the moment of the click."""
    path = "/".join(quote(part, safe="") for part in ("api", "bots", bot.game, bot.author, bot.name))
    file = f"{bot.name}-{bot.short_version}.zip"
    return parts.Link(f"{bot.short_version}.zip", links.link_to(path, version=bot.version), file)


def _row(store: Store, bot: BotVersion) -> list[parts.Cell]:
    game = get_game(bot.game)
    board = standing.read(store, game.name, game.default_players).board
    figures: list[parts.Cell] = ["not yet", "", ""]
    for rung in board.rungs:
        if rung.bot == bot:
            rank = rank_range(rung.rank_low, rung.rank_high) or "none"
            if standing.is_provisional(rung):
                rank += " (provisional)"
            figures = [rank, standing.elo(rung), rung.games]
    name = parts.Link(bot.label + suffix(bot.params), standing.link(bot, game.default_players))
    return [name, f"{game.title} for {game.default_players}", *figures, _source(bot)]


def _offer_to_retire(store: Store, bots: list[BotVersion]) -> None:
    named = {f"{bot.label}, {get_game(bot.game).title}": bot for bot in bots}

    def retire() -> None:
        if not (bot := named.get(st.session_state[_CHOSEN])):
            return
        try:
            submissions.retire(store, visit.viewer(), bot.game, bot.author, bot.name)
            told = f"{bot.label} is retired. To bring it back, submit it again."
        except AleaError as error:
            told = str(error)
        st.session_state.update({_RETIRED: told, _CHOSEN: None})

    with parts.folded("Retire a bot"):
        parts.caption("It leaves the ladders. Its source and its history are kept.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox("Bot to retire", list(named), index=None, key=_CHOSEN, width=360)
            st.button("Retire it", disabled=chosen is None, on_click=retire)


def _show_submissions(store: Store, viewer: Viewer) -> None:
    if not (receipts := submissions.receipts(store, viewer, _MOST_LISTED)):
        return
    parts.heading("Everyone's submissions" if viewer.is_organiser else "Your submissions")
    zone = zone_for(store, viewer.name)
    rows = [
        [
            parts.Link(str(each.id), links.link_to("submit", **{LINKED: each.id})),
            f"{times.in_zone(each.received, zone):%Y-%m-%d %H:%M}",
            each.author if viewer.is_organiser else "",
            each.bot.name + suffix(each.bot.params) if each.bot else each.file_name,
            _OUTCOMES.get(each.outcome, each.outcome),
            _source(each.bot) if each.bot and each.is_accepted else "",
        ]
        for each in receipts
    ]
    parts.table(["Receipt", f"Received ({zone})", "Author", "Bot", "Outcome", "Source"], rows, "submissions")
    if len(receipts) == _MOST_LISTED:
        parts.caption(f"These are the latest {_MOST_LISTED}.")
