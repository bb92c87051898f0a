"""Can I beat the bots?"""

from pathlib import Path

import streamlit as st

from dashboard import boards
from dashboard.page import StorePage
from dashboard.play import form, table
from sim.for_pages.common import Store
from sim.for_pages.service import OpenGames

_STYLE = Path(form.__file__).with_name("play.css")
_by_store: dict[Store, OpenGames] = {}


def show(store: Store) -> None:
    st.html(boards.STYLE)
    st.html(_STYLE)
    open_games = _by_store.setdefault(store, OpenGames(store))
    if table_id := st.query_params.get(form.LINKED):
        table.show(open_games, table_id)
    else:
        form.show(open_games, store)


PAGE = StorePage("Play", "play", 140, show)
