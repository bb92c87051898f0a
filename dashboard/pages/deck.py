"""What do a deck's cards pay for their odds? A designer edits the deck here, and takes it away."""

from pathlib import Path

import streamlit as st

from dashboard import parts, visit
from dashboard.decks import editor, findings, takeaway, trials
from dashboard.page import StorePage
from sim.for_pages.common import AleaError, Store
from sim.for_pages.dice216 import STAND_IN

_STYLE = Path(editor.__file__).with_name("deck.css")
_HOW = (
    "Double-click a cell to change it. The last row adds a card; tick a row and press Delete to remove it. "
    "The page's link holds your edits."
)


def show(store: Store) -> None:
    st.html(_STYLE)
    # Containers keep the table in its place, and so its cursor, while what is above it comes and goes.
    top, sources = st.container(), st.container()
    try:
        with sources:
            editor.choose_source(store)
            _show_refusal()
    except AleaError as error:
        with top:
            parts.failure("This deck cannot be opened.", error)
        return
    picture = st.container()
    with st.container(key="alea-deck-editor"):
        parts.caption(_HOW)
        draft = editor.edit()
    checked = draft.checked
    cards = findings.priced(checked)
    with top:
        parts.answer(findings.verdict(checked, cards))
    with picture:
        if cards:
            findings.show_odds(cards)
    with st.container(key="alea-deck-problems"):
        if checked.problems:
            parts.heading("Problems")
            problems = [(line.row if line else "", problem) for line, problem in checked.problems]
            findings.show_problems(problems, "problems")
    editor.show_kinds()
    takeaway.show(draft, store)
    with st.container(key="alea-deck-trials"):
        if checked.deck and visit.is_service() and visit.viewer().is_organiser:
            trials.show(draft, store)
    if cards:
        parts.heading("Each card's odds")
        findings.show_cards(cards)
    if draft.name == STAND_IN:
        parts.note("This deck started from Alea's stand-in deck, which is not the published one.")


def _show_refusal() -> None:
    if error := editor.refusal():
        with st.container(key="alea-deck-refusal"):
            parts.warning(
                f"{error.name} was not opened, and the deck below has not changed. Fix the file first."
            )
            problems = [(str(problem.row or ""), problem) for problem in error.problems]
            findings.show_problems(problems, "file-problems")


PAGE = StorePage("Deck", "deck", 80, show)
