"""Redraws the page, or a part of it, when what it shows has changed."""

from collections.abc import Callable

import streamlit as st

from sim.for_pages.common import AleaError
from sim.for_pages.results import Revision, RunFolder, SweepFolder

_PLAYED_SECONDS, _STOPPED_SECONDS = 2, 5


def follow(folder: RunFolder | SweepFolder, revision: Revision) -> None:
    """A look costs a few `stat` calls. A stopped run is followed too, since it may be resumed."""
    seconds = _PLAYED_SECONDS if folder.is_being_played() else _STOPPED_SECONDS
    keep_drawing("run", lambda: None, lambda: folder.revision() != revision, seconds)


def keep_drawing(key: str, draw: Callable[[], None], is_outdated: Callable[[], bool], seconds: float) -> None:
    """Draws a small part again and again, and the whole page only once that is outdated."""
    is_drawing = True

    @st.fragment(run_every=seconds)
    def look() -> None:
        try:
            if not is_drawing and is_outdated():
                st.rerun()
            draw()
        except AleaError:
            if is_drawing:
                raise
            st.rerun()  # the page explains it

    with st.container(key=f"alea-following-{key}"):
        look()
    is_drawing = False
