"""The end of a form: how long the job will take, its command, and the button that starts it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard import parts, visit
from sim.for_pages.common import AleaError, worded
from sim.for_pages.service import Launch, Preview, in_words, launching

_REQUEST = "launch request"
_ROUGHLY = {"duel": "Up to ", "search": "About "}


def request() -> str:
    """Every click is the same request until it is renewed, so a double click starts one job."""
    return st.session_state.setdefault(_REQUEST, secrets.token_hex(8))


def renew() -> None:
    st.session_state.pop(_REQUEST, None)


def show(spec: Launch, request: str, missing: str = "") -> None:
    """`missing` is what the form still lacks. Once a job has started, the page is drawn anew."""
    preview = None
    if missing:
        parts.note(missing)
    else:
        with _explaining_errors(spec):
            preview = launching.preview(visit.settings(), visit.viewer(), spec)
    if preview:
        _show_forecast(spec, preview)
    if st.button("Start", type="primary", key=f"start {request}", disabled=not preview) and preview:
        with _explaining_errors(spec):
            launching.launch(visit.settings(), visit.viewer(), spec, request)
            st.rerun()
    if preview and not spec.attachments():  # those are stored only by Start, and then the job's page has it
        parts.caption("The same in a terminal:")
        parts.copyable(preview.command)


@contextmanager
def _explaining_errors(spec: Launch) -> Iterator[None]:
    try:
        yield
    except AleaError as error:
        labels = launching.KINDS[spec.kind].request.labels()
        message = worded(error, lambda option: f"“{labels.get(option.field, option.field.capitalize())}”")
        for line in message.splitlines()[:12]:
            parts.warning(line)


def _show_forecast(spec: Launch, preview: Preview) -> None:
    games = f"{_ROUGHLY.get(spec.kind, '')}{preview.games:,} games"
    span = preview.forecast.seconds
    if span and span.middle:
        most = "up to " if preview.forecast.is_upper_bound else ""
        parts.heading(f"{games}, in {most}about {in_words(span.middle)} of play")
    else:
        parts.heading(f"{games}, and it is not yet known how long they take")
        if span:
            parts.caption(
                "The earlier runs are too short or too different. A longer one like this would tell."
            )
            return
    if spec.kind in ("balance", "search"):
        parts.caption("If there is something to confirm, the games of a second bot come on top.")
    parts.caption(preview.forecast.basis)
