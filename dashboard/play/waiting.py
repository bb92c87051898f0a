"""What the page shows while bots think."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.boards.pieces import box
from sim.for_pages.games import Pulse

_PULSE_SECONDS = 0.5


@contextmanager
def waiting(text: str) -> Iterator[Pulse]:
    """Streamlit can stop a script only where it draws, so this lets a viewer leave and the server end."""
    place, told, notice = st.empty(), time.monotonic(), box("alea-waiting", text)
    place.html(notice)  # at once, since no pulse comes within a decision; play.css shows it late

    def pulse() -> None:
        nonlocal told
        if time.monotonic() > told + _PULSE_SECONDS:
            told = time.monotonic()
            place.html(notice)

    try:
        yield pulse
    finally:
        place.empty()
