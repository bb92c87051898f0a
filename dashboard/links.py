"""Choices that live in the page's link, so that the link restores the view."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar
from urllib.parse import urlencode

import streamlit as st

from dashboard import parts, sheet
from dashboard.streamlit_internals import went_back_or_forward
from sim.for_pages.common import unknown
from sim.for_pages.service import sign_in

Option = TypeVar("Option")
ANCHOR = "alea-detail-anchor"  # the class of the heading that a shortcut scrolls to
SIGN_IN = f"./{sign_in.PATH}"


def link_to(path: str, **choices: object) -> str:
    """Relative, so that it also works behind a proxy."""
    return f"./{path}?{urlencode(choices)}"


def choose(
    label: str,
    key: str,
    options: Mapping[str, Option],
    default: str | None = None,
    shown: Callable[[str], str] = str,
) -> Option:
    """A select box. The link holds the chosen option's name under `key`. Without a default, the first is."""
    names = list(options)
    if paper := sheet.current():
        return options[paper.choose(label, key, names, default)]
    # Each page has its own: the bot that one page is about should not become a filter on the next.
    widget = _widget(key)
    restore(widget, key, sorted(names, key=lambda name: name != default))
    chosen: str = st.selectbox(
        label, names, format_func=shown, key=widget, width=320, persist_state="session"
    )
    record(key, [chosen])
    if st.session_state.pop(f"{widget} is wanted", False):
        # The comment differs each time, so that the script runs again.
        scroll = f"document.querySelector('.{ANCHOR}').scrollIntoView({{ behavior: 'smooth' }})"
        parts.script("shortcut", f"{scroll} /* {secrets.token_hex(4)} */")
    return options[chosen]


def _widget(key: str) -> str:
    return f"choice of {key} on {parts.open_page()}"


def shortcut(label: str, key: str, name: str, place: str) -> None:
    """A button that makes a choice further down the page, and scrolls there."""
    if paper := sheet.current():
        paper.blocks.append(sheet.Shortcut(label, key, name))
        return
    wanted = {_widget(key): name, f"{_widget(key)} is wanted": True}
    st.button(
        label, f"alea-shortcut-{place}", on_click=st.session_state.update, args=(wanted,), type="tertiary"
    )


def choose_several(label: str, key: str, names: Sequence[str], default: list[str], most: int) -> list[str]:
    """It carries over from page to page. Until the viewer changes it, it follows `default`."""
    state, widget, offered = st.session_state, f"choice of {key}", f"default of {key}"
    # At other times, a link that differs from its widget only lags behind it.
    if widget not in state or went_back_or_forward():
        wanted = st.query_params.get_all(key)
    else:
        wanted = default if state[widget] == state.get(offered) else state[widget]
    kept = [name for name in dict.fromkeys(wanted) if name in names][:most]
    # A box that the viewer has just emptied stays empty.
    if (shown := kept if kept or state.get(widget) == [] else default) != state.get(widget):
        state[widget] = shown
    state[offered] = default
    chosen = st.multiselect(label, names, max_selections=most, key=widget, persist_state="session")
    record(key, [] if chosen == default else chosen)
    return chosen or default


def restore(widget: str, key: str, names: Sequence[str]) -> None:
    """Gives a widget that has no valid value the link's, else the first. After Back, the link's wins."""
    state, linked = st.session_state, st.query_params.get(key)
    if state.get(widget) in names and not (linked in names and went_back_or_forward()):
        return
    if linked and linked not in names and widget not in state:
        parts.warning(f"{unknown(key, linked[:80], names)} This is {names[0]}.")
    state[widget] = linked if linked in names else names[0]


def record(key: str, values: list[str]) -> None:
    """Also a default: a bound widget would leave it out, and the next run or game may change it."""
    if st.query_params.get_all(key) == values:
        return
    if values:
        st.query_params[key] = values
    else:
        del st.query_params[key]
