"""What is being played? The organiser starts, cancels and resumes jobs here."""

import math

import streamlit as st

from dashboard import links, parts, visit
from dashboard.launching import form, outcomes, queue, starter
from dashboard.page import StorePage
from sim.for_pages.common import Store
from sim.for_pages.service import Launch, NotFoundError, launching


def show(store: Store) -> None:
    st.html(queue.STYLE)
    if started := launching.started_by(store, starter.request()):
        st.query_params["job"] = str(started)
        starter.renew()
    if linked := st.query_params.get("job"):
        _show_one(store, linked)
        return
    queue.show_headline(store)
    with st.container(key="alea-launch-form"):
        if visit.viewer().is_organiser:
            spec = form.ask(store)
            starter.show(spec, starter.request(), _missing(spec))
        else:
            parts.caption("Only the organiser launches jobs.")
    parts.heading("Jobs")
    queue.show_list(store)


def _missing(spec: Launch) -> str:
    if spec.kind == "sweep" and math.prod(map(len, spec.vary.values())) < 2:
        return "A sweep compares at least two variants. Choose what to vary, and give it two values or more."
    if spec.kind == "search" and not any(getattr(spec, name, None) for name in form.GOALS):
        return "Choose at least one goal."
    if spec.kind == "search" and not spec.vary:
        return "Choose at least one rule that may change."
    return ""


def _show_one(store: Store, linked: str) -> None:
    try:
        if not (linked.isascii() and linked.isdigit() and len(linked) < 20):
            raise NotFoundError(f"There is no job {linked[:40]!r}.")
        with st.container(key="alea-launch-job"):
            outcomes.show(store, int(linked))
    except NotFoundError as error:
        parts.answer(str(error))
    label = "All jobs, or a new one" if visit.viewer().is_organiser else "All jobs"
    st.button(label, on_click=lambda: links.record("job", []))


PAGE = StorePage("Launch", "launch", 130, show)
