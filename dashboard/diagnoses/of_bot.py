"""On a bot's page, for its author and the organiser: the button for a diagnosis, and the latest one."""

import streamlit as st

from dashboard import parts, visit
from dashboard.diagnoses import one
from dashboard.ladders import asked_jobs
from sim.for_pages.common import AleaError, Store
from sim.for_pages.diagnoses import DIAGNOSES, MOST_RIVALS, SECONDS, asking, most_games, reading
from sim.for_pages.results import BotVersion


def show(store: Store, bot: BotVersion, players: int, is_current: bool, colour: str) -> None:
    viewer = visit.viewer()
    latest = reading.latest_of(store, viewer, bot, players)
    may_ask = is_current and viewer.owns(bot.author) and asking.has_coach(bot.game)
    if latest or may_ask:
        parts.heading("Diagnosis")
    for each in latest:
        with st.container():
            one.show(store, each, colour)
    if may_ask and not (latest and latest[0].job.state in ("queued", "running")):
        _offer(store, bot, players, "Diagnose it again" if latest else "Diagnose it")


def _offer(store: Store, bot: BotVersion, players: int, label: str) -> None:
    if st.button(label, type="primary"):
        try:
            asking.start(store, visit.viewer(), bot.game, players, bot.label)
        except AleaError as error:
            parts.warning(str(error))
        else:
            st.rerun()
    rivals = "the house" if players == 1 else f"up to {MOST_RIVALS} bots that are near it on this ladder"
    terms = (
        "A diagnosis finds the kinds of decision that cost this bot most, with positions to learn from. "
        f"It plays up to {most_games(visit.settings()):,} games against {rivals}, for about {SECONDS} s."
    )
    asked_jobs.show_terms(store, visit.viewer(), terms, DIAGNOSES)
