"""Hand in a bot, see its check, and watch it take its place."""

import streamlit as st

from dashboard import links, parts, visit
from dashboard.ladders import standing
from dashboard.page import StorePage
from dashboard.submitting import forms, outcome, own, terms
from sim.for_pages.common import AleaError, Store, one_line
from sim.for_pages.service import NotFoundError, receipts


def show(store: Store) -> None:
    if visit.viewer().role == "visitor":
        _ask_to_sign_in()
        terms.show()
        return
    # Containers keep the editor in its place, and so its cursor, while what is above it comes and goes.
    with st.container():
        _lead(store)
    with st.container():
        if refusal := receipts.refusal_of_uploads():
            parts.warning(refusal)
        else:
            forms.show(store)
    with st.container():
        own.show(store)
    terms.show()


def _ask_to_sign_in() -> None:
    parts.answer("Sign in to submit a bot.")
    forms.show_refusal()
    sign_in, ladder = parts.Link("sign in", links.SIGN_IN), parts.Link("the ladder", "./ladder")
    parts.text("Ask the organiser for a token, and ", sign_in, " with it. Anyone may look at ", ladder, ".")


def _lead(store: Store) -> None:
    if not (linked := st.query_params.get(forms.LINKED)):
        parts.answer("Submit a bot. It is checked, plays the other bots, and gets a rank on the ladder.")
        standing.show_runner_state(store)
        return
    try:
        if not (linked.isdecimal() and len(linked) < 19):
            raise NotFoundError(f"There is no submission {one_line(linked, 40)!r}.")
        receipt = receipts.receipt(store, visit.viewer(), int(linked))
    except AleaError as error:
        parts.failure("This submission cannot be shown.", error)
    else:
        outcome.show(store, receipt)
        forms.scroll_to_outcome(receipt.id)
    parts.heading("Submit another")


PAGE = StorePage("Submit", "submit", 105, show)
