"""A store without runs: how to make one."""

import shlex
from pathlib import Path

import streamlit as st

from dashboard import parts
from sim.store.files import store_folder


def show(store: Path) -> None:
    where = "" if store == store_folder() else f" --results {shlex.quote(str(store))}"
    parts.answer("There are no runs yet.")
    parts.caption(f"This dashboard reads {store}. Make a run in a terminal, then reload this page.")
    for purpose, command in (
        ("Rank the built-in bots of both games", "alea demo --no-dashboard"),
        ("Or play one game", "alea run chip-trick --games 100k"),
    ):
        parts.heading(purpose)
        st.code(command + where, language=None, wrap_lines=True)
