"""What this server is, and who is looking."""

from pathlib import Path

import streamlit as st

from dashboard import sheet
from dashboard.streamlit_internals import is_drawing_a_page
from sim.for_pages.common import Store
from sim.for_pages.service import ORGANISER, VISITOR, Settings, Viewer, person_of, viewer_of

_settings, _is_service = Settings(store=Store(Path())), False


def begin(of_server: Settings, with_service: bool) -> None:
    global _settings, _is_service
    _settings, _is_service = of_server, with_service


def settings() -> Settings:
    return _settings


def is_service() -> bool:
    """False under `alea dashboard`, which changes nothing."""
    return _is_service


def viewer() -> Viewer:
    """Never kept, so that a revoked token stops at once. A report is written by a command's user."""
    if not is_drawing_a_page():
        return ORGANISER if sheet.current() else VISITOR  # as in the function that makes a download
    return viewer_of(_settings, st.context.headers)


def person() -> str | None:
    """Whom the limits on tables and replays count."""
    return person_of(viewer(), st.context.headers, st.context.ip_address)
