"""Choices that live in the page's link, so that the link restores the view."""

from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import urlencode

import streamlit as st

Option = TypeVar("Option")


def link_to(path: str, **choices: object) -> str:
    """Relative, so that it also works behind a proxy."""
    return f"./{path}?{urlencode(choices)}"


def choose(label: str, key: str, options: Mapping[str, Option]) -> Option:
    """A select box. The link holds the chosen option's name under `key`; the first is the default."""
    names, state, widget = list(options), st.session_state, f"choice of {key}"
    if state.get(widget) not in names:
        linked = st.query_params.get(key)
        state[widget] = linked if linked in names else names[0]
    chosen: str = st.selectbox(label, names, key=widget, width=320)
    if st.query_params.get(key) != chosen:
        st.query_params[key] = chosen
    return options[chosen]
