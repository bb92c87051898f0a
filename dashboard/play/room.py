"""Shows the table that the link names, or else the form that starts a game."""

from pathlib import Path

import streamlit as st

from dashboard import boards
from dashboard.play import form, table
from sim.service.play.open_games import Lounge

_STYLE = Path(__file__).with_name("play.css")
_lounges: dict[Path, Lounge] = {}


def show(store: Path) -> None:
    st.html(boards.STYLE)
    st.html(_STYLE)
    lounge = _lounges.setdefault(store, Lounge(store))
    if table_id := st.query_params.get(form.LINKED):
        table.show(lounge, table_id)
    else:
        form.show(lounge, store)
