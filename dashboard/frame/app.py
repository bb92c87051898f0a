"""Draws one page in its frame."""

import contextlib
import importlib
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from dashboard import live, parts, sheet
from dashboard.choices import choose_run, newest_first, read_run
from dashboard.frame import LOGO, STYLE, about_run, navigation
from dashboard.page import RunPage, StorePage, all_pages
from dashboard.pages import welcome
from sim.for_pages.common import AleaError, Store
from sim.for_pages.results import SERVICE_PREFIX, RunFolder, run, run_names
from sim.for_pages.service import without_paths

Subject = TypeVar("Subject")
_LOADED_LATE = ("pandas", "openpyxl")  # by Deck


def show_store(store: Store) -> None:
    page = navigation.choose_page()
    st.set_page_config(page_title=f"{page.title} · Alea", page_icon=LOGO, layout="wide")
    st.logo(LOGO, size="large")
    st.html(STYLE)
    parts.begin_page(page.path)
    try:
        navigation.show_viewer()
    except AleaError as error:  # so nobody's rights are known, and nobody is shown a path
        parts.failure("The service cannot read its records.", without_paths(store, str(error)))
        return
    with st.container(key=f"alea-page-{page.path}"):
        if isinstance(page, StorePage):
            _show_or_explain(page.show, store)
        elif names := _runs_on_offer(store):
            _show_page(page, store, names)
        else:
            welcome.show(store)


def warm_up(store: Store) -> None:
    """Draws the newest run's first page on a sheet, so that no viewer waits for imports or ratings."""
    first = all_pages()[0]
    with contextlib.suppress(AleaError), sheet.drawing_on(sheet.Sheet({}, [])):
        for name in newest_first(store)[:1]:
            for module in _LOADED_LATE:
                importlib.import_module(module)
            if isinstance(first, RunPage) and (results := read_run(store, name)).games_played:
                first.show(results)


def _runs_on_offer(store: Store) -> list[str]:
    """The service's own runs are too many to list, and open from their links."""
    wanted = {st.query_params.get("run", ""), st.session_state.get("run", "")}
    linked = [name for name in wanted if name.startswith(SERVICE_PREFIX) and name in run_names(store)]
    return [*newest_first(store), *sorted(linked)]


def _show_page(page: RunPage, store: Store, names: list[str]) -> None:
    chooser, setting = st.columns([1, 2], vertical_alignment="center")
    with chooser:
        name = choose_run(names)
    try:
        folder = RunFolder(store, name)
        revision = folder.revision()
        results = read_run(store, name, revision)
    except AleaError as error:
        parts.failure("This run cannot be read.", error)
        return
    with setting:
        parts.caption(about_run.described(results))
    # Containers keep the page in its place when a warning comes or goes, so that it is not drawn anew.
    with st.container(key="alea-warnings"):
        about_run.show_warnings(results)
    with st.container():
        if results.games_played:
            _show_or_explain(page.show, results)
        else:
            parts.answer(run.verdict(results))
    about_run.show_notes(results)
    if not results.is_complete:
        live.follow(folder, revision)


def _show_or_explain(show: Callable[[Subject], None], subject: Subject) -> None:
    try:
        show(subject)
    except AleaError as error:
        parts.failure("This cannot be shown.", error)
