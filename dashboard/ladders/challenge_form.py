"""On a bot's page: the form that starts a challenge, and the bot's latest challenges."""

import streamlit as st

from dashboard import links, parts, visit
from dashboard.ladders import asked_jobs, challenge
from sim.for_pages.common import AleaError, Store
from sim.for_pages.ladders import CHALLENGES, SECONDS, challenging, most_games
from sim.for_pages.results import BotVersion
from sim.for_pages.service import Viewer, bot_choices

_MOST_LISTED = 5


def show(store: Store, bot: BotVersion, players: int, is_current: bool) -> None:
    viewer = visit.viewer()
    latest = challenging.latest_with(store, viewer, bot, players, _MOST_LISTED)
    if is_current or latest:
        parts.heading("Challenges")
    if is_current:
        _offer(store, viewer, bot, players)
    if latest:
        rows: list[list[parts.Cell]] = [
            [
                parts.Link(f"Challenge {each.job.id}", links.link_to("ladder", challenge=each.job.id)),
                *(f"{side.label}@{side.short_version}" for side in each.spec.bots),
                str(challenge.in_words(each)),
            ]
            for each in latest
        ]
        parts.table(["Latest", "Challenger", "Rival", "Result"], rows, with_download=False)


def _offer(store: Store, viewer: Viewer, bot: BotVersion, players: int) -> None:
    if viewer.role == "visitor":
        parts.text(parts.Link("Sign in", links.SIGN_IN), " to challenge it to a duel with one of your bots.")
        return
    others = {name: each for name, each in bot_choices(store, bot.game).items() if name != bot.label}
    is_own = not bot.builtin and viewer.owns(bot.author)
    names = [name for name, each in others.items() if is_own or (each.author and viewer.owns(each.author))]
    if not names:
        parts.text(parts.Link("Submit a bot", "./submit"), " for this game, and it can challenge this one.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.selectbox("Rival" if is_own else "Your bot", names, key="other side", width=320)
        is_asked = st.button("Challenge", type="primary")
    if is_asked:
        pair = (bot.label, other) if is_own else (other, bot.label)
        try:
            number = challenging.start(store, viewer, bot.game, players, *pair)
        except AleaError as error:
            parts.warning(str(error))
        else:
            st.query_params.from_dict({"challenge": str(number)})
            st.rerun()
    terms = (
        f"A challenge is a duel of up to {most_games(visit.settings()):,} games on new deals, or fewer if "
        f"the bots need more than {SECONDS} s to think. Everybody can see its result. It changes no rating."
    )
    asked_jobs.show_terms(store, viewer, terms, CHALLENGES)
