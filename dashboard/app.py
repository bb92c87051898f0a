"""The frame around every page: navigation, the choice of a run, and what to know about that run."""

from pathlib import Path

import streamlit as st

from dashboard import parts
from dashboard.choices import choose_run, newest_first, read_run
from dashboard.page import RunPage, StorePage, all_pages
from dashboard.pages import welcome
from sim.errors import AleaError
from sim.tournament import report
from sim.tournament.results import Results

_HERE = Path(__file__).parent
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")
_WARNINGS_ON_TOP = 3
_INTERVALS = "± is a 95% interval. Its sample is the deal: one game's luck, which all its seatings share."


def show_store(store: Path) -> None:
    st.set_page_config(page_title="Alea", page_icon=_LOGO, layout="wide")
    st.logo(_LOGO, size="large")
    st.html(_HERE / "style.css")
    menu = [st.Page(_nothing, title=page.title, url_path=page.path) for page in all_pages()]
    page = all_pages()[menu.index(st.navigation(menu, position="top"))]
    if isinstance(page, StorePage):
        page.show(store)
    elif names := newest_first(store):
        _show_page(page, store, names)
    else:
        welcome.show(store)


def _nothing() -> None:
    """Streamlit only routes. A widget drawn inside one of its pages would forget its value on the next."""


def _show_page(page: RunPage, store: Path, names: list[str]) -> None:
    chooser, setting = st.columns([1, 2], vertical_alignment="center")
    with chooser:
        name = choose_run(names)
    try:
        results = read_run(store, name)
        with setting:
            parts.caption(_described(results))
        _show_run(page, results)
    except AleaError as error:
        parts.answer("This run cannot be read.")
        parts.warning(str(error))


def _described(results: Results) -> str:
    bots, started = len(results.manifest.bots), results.manifest.created.astimezone()
    return f"{report.setting(results)} · {bots} bot{'s' * (bots > 1)} · {started:%d %b %Y, %H:%M}"


def _show_run(page: RunPage, results: Results) -> None:
    warnings = report.warnings(results)
    for warning in warnings[:_WARNINGS_ON_TOP]:
        parts.warning(warning)
    if more := warnings[_WARNINGS_ON_TOP:]:
        with st.expander(f"More warnings ({len(more)})"):
            for warning in more:
                parts.warning(warning)
    if results.games_played:
        page.show(results)
    else:
        parts.answer(report.verdict(results))
    for note in report.notes(results):
        parts.note(note)
    parts.caption(f"{_INTERVALS} Seed: {results.manifest.seed}")
