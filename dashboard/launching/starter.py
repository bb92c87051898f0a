"""The end of a form: how long the job will take, its command, and the button that starts it."""

import re
import secrets

import streamlit as st

from dashboard import parts, visit
from sim.errors import AleaError
from sim.service.launches import launching
from sim.service.launches.forecast import in_words
from sim.service.launches.launching import Preview
from sim.service.launches.specs import Duel, Spec

_REQUEST = "launch request"
# The planners' errors name a command's flags.
_FIELDS = {"games": "Games", "name": "Name", "points": "Points", "lock": "Locked cards", "seed": "Seed"}
_FLAG = re.compile(rf"--({'|'.join(_FIELDS)})\b")


def request() -> str:
    """Every click is the same request until it is `renewed`, so a double click starts one job."""
    return st.session_state.setdefault(_REQUEST, secrets.token_hex(8))


def renew() -> None:
    st.session_state.pop(_REQUEST, None)


def show(spec: Spec, request: str, missing: str = "") -> None:
    """`missing` is what the form still lacks. Once a job has started, the page is drawn anew."""
    preview = None if missing else _preview(spec)
    if missing:
        parts.note(missing)
    if preview:
        _show_forecast(spec, preview)
    if st.button("Start", type="primary", key=f"start {request}", disabled=not preview) and preview:
        try:
            launching.launch(visit.settings(), visit.viewer(), spec, request)
        except AleaError as error:
            _explain(error)
        else:
            st.rerun()
    if preview:
        parts.caption(
            "The same in a terminal" + ", once Start has kept the deck" * bool(spec.attachments()) + ":"
        )
        parts.copyable(preview.command)


def _preview(spec: Spec) -> Preview | None:
    try:
        return launching.preview(visit.settings(), visit.viewer(), spec)
    except AleaError as error:
        _explain(error)
        return None


def _explain(error: AleaError) -> None:
    for line in str(error).splitlines()[:12]:
        parts.warning(_FLAG.sub(lambda flag: f"“{_FIELDS[flag[1]]}”", line))


def _show_forecast(spec: Spec, preview: Preview) -> None:
    games = f"{'Up to ' * isinstance(spec, Duel)}{preview.games:,} games"
    if seconds := preview.forecast.seconds:
        low, high = map(in_words, seconds)
        start = "" if low == high else f"{low.removesuffix(high[high.index(' ') :])} to "
        parts.heading(f"{games}, in {start}{high} of play")
    else:
        parts.heading(f"{games}, in a time that cannot be told yet")
    parts.caption(preview.forecast.basis)
