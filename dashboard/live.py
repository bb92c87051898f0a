"""Redraws the page when an unfinished run changes."""

import streamlit as st

from sim.store.runs import Revision, RunFolder
from sim.store.sweeps import SweepFolder

_PLAYED_SECONDS, _STOPPED_SECONDS = 2, 5


def follow(folder: RunFolder | SweepFolder, revision: Revision) -> None:
    """A look costs a few `stat` calls. A stopped run is watched too, since it may be resumed."""
    is_drawing = True

    @st.fragment(run_every=_PLAYED_SECONDS if folder.is_being_played() else _STOPPED_SECONDS)
    def look() -> None:
        if not is_drawing and folder.revision() != revision:
            st.rerun()

    with st.container(key="alea-live"):
        look()
    is_drawing = False
