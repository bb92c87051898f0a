"""What the organiser does on the Contest page. The functions behind the buttons check the right to."""

import re
from collections.abc import Callable
from datetime import datetime, time, timedelta

import streamlit as st

from dashboard import parts, uploads, visit
from sim.for_pages.common import MOST_BYTES, AleaError, InvalidOptionError, Store, worded
from sim.for_pages.games import game_names, get_game
from sim.for_pages.service import Overview, Roster, job_queue, organising, parse_roster, times

DONE, CREATED, ROUND = "contest action done", "contest created", "contests created"


def _attempt(action: Callable[[], str]) -> None:
    """What it gives is told once the page is drawn anew."""
    try:
        st.session_state[DONE] = action()
    except AleaError as error:
        _show_error(error)
    else:
        st.rerun()


def _show_error(error: AleaError) -> None:
    for line in worded(error, lambda option: f"“{option.field.capitalize()}”").splitlines():
        parts.warning(line.strip())


def _time_typed(default: datetime, key: str) -> str:
    left, right = st.columns(2)
    day = left.date_input("Last day", default.date(), key=f"{key} day", format="YYYY-MM-DD")
    clock = right.time_input("Until", default.time(), key=f"{key} time", step=60)
    return f"{day} {clock:%H:%M}" if day and clock is not None else ""


def show_create(store: Store) -> None:
    key, zones = f"new contest {st.session_state.get(ROUND, 0)}", times.zone_names()
    titles = {get_game(name).title: get_game(name) for name in game_names()}
    # Outside the form, so that the organiser sees how the roster was read before the contest exists.
    roster = _ask_roster(key)
    with st.form(key, border=False, enter_to_submit=False):
        left, right = st.columns(2)
        name = left.text_input("Name", max_chars=60, key=f"{key} name")
        game = titles[right.selectbox("Game", list(titles), key=f"{key} game")]
        deadline = _time_typed(datetime.combine(datetime.now() + timedelta(days=7), time(23, 59)), key)
        own = next((zone for zone in (st.context.timezone, times.local_zone()) if zone in zones), "UTC")
        zone = st.selectbox("Time zone", zones, zones.index(own), key=f"{key} zone")
        left, middle, right = st.columns(3)
        players = left.number_input("Players", 1, value=None, placeholder="As usual", key=f"{key} players")
        games = middle.text_input("Games for each entry", str(organising.DEFAULT_GAMES), key=f"{key} games")
        rules = right.text_input("Changed rules", placeholder="NAME=VALUE, NAME=VALUE", key=f"{key} rules")

        def create() -> str:
            if roster is None:
                raise InvalidOptionError("A contest needs a roster that can be read. Upload one above.")
            contest = organising.create(
                *(store, visit.viewer(), name, game.name, roster.names, f"{deadline} {zone}"),
                players=players,
                games=games,
                rules=_rules(rules),
                most_games=visit.settings().most_games,
            )
            st.session_state.update({CREATED: contest.name, ROUND: st.session_state.get(ROUND, 0) + 1})
            return f"You created {contest.name}."

        if st.form_submit_button("Create the contest", type="primary"):
            _attempt(create)


def _ask_roster(key: str) -> Roster | None:
    wide, narrow = st.columns([2, 1])
    file = wide.file_uploader(
        "Roster: CSV, xlsx or a list of names", key=f"{key} roster", max_upload_size=MOST_BYTES // 10**6
    )
    with narrow:
        encoding = uploads.choose_encoding(f"{key} encoding")
    if file is None:
        return None
    try:
        roster = parse_roster(file.getvalue(), file.name, encoding)
    except AleaError as error:
        _show_error(error)
        return None
    parts.caption(" ".join([f"People on the roster: {len(roster.people):,}.", *roster.notes]))
    uploads.show_names(file.name, roster.encoding, roster.names)
    return roster


def _rules(text: str) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in re.split(r"[,;]", text) if pair.strip()]
    rules = {name.strip(): value.strip() for name, _, value in pairs}
    if len(rules) < len(pairs) or not all([*rules, *rules.values()]):
        raise InvalidOptionError(
            f"The rules cannot be {text[:80]!r}. Give each rule once, as NAME=VALUE, NAME=VALUE."
        )
    return rules


def show_add(store: Store, seen: Overview) -> None:
    key = f"add to {seen.name} {seen.roster}"  # a new, empty form for the next person
    with st.form(key, border=False):
        name = st.text_input("Their name", max_chars=100, key=f"{key} name")
        parts.caption("Write it as on their token. What they have submitted since the contest opened counts.")
        if st.form_submit_button("Add to the roster"):
            most_games = visit.settings().most_games
            _attempt(lambda: organising.add(store, visit.viewer(), seen.name, [name], most_games)[1])


def show_extend(store: Store, seen: Overview) -> None:
    key = f"extend {seen.name}"
    with st.form(key, border=False, enter_to_submit=False):
        authors = sorted((line.author for line in seen.authors), key=str.casefold)
        author = st.selectbox("For", authors, None, placeholder="Everybody", key=f"{key} for")
        until = _time_typed(times.in_zone(seen.deadline, seen.zone) + timedelta(days=1), key)
        parts.caption(f"The time is in {seen.zone}. Only you and that author can see an extension.")
        if st.form_submit_button("Extend"):
            _attempt(lambda: organising.extend(store, visit.viewer(), seen.name, until, author)[1])


def show_close(store: Store, seen: Overview) -> None:
    parts.text("The contest closes now, even for authors with an extension. This cannot be undone.")
    if st.button("Close the contest now", key=f"close {seen.name}"):
        _attempt(lambda: f"You closed {organising.close(store, visit.viewer(), seen.name).name}.")


def show_resume(store: Store, job: int) -> None:
    def resume() -> str:
        job_queue.resume(store, visit.viewer(), job)
        return "The final continues where it stopped."

    if st.button("Resume the final", type="primary"):
        _attempt(resume)


def show_again(store: Store, seen: Overview) -> None:
    key = f"again {seen.name} {seen.job}"
    with st.form(key, border=False, enter_to_submit=False):
        entrants = sorted((line.author for line in seen.authors if line.bot), key=str.casefold)
        without = st.multiselect("Leave out", entrants, placeholder="Nobody", key=f"{key} without")
        parts.caption("The same entries play on a new seed. Earlier results and their sheets are kept.")
        if st.form_submit_button("Start the new final"):
            _attempt(lambda: organising.hold_again(store, visit.viewer(), seen.name, without)[1])
