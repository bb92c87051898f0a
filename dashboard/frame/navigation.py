"""The top of every page: the menu, and who is signed in."""

from pathlib import Path

import streamlit as st

from dashboard import links, parts, visit
from dashboard.page import RunPage, StorePage, all_pages, section_of
from sim.for_pages.service import needs_tokens

_SIGN_OUT_JS = Path(__file__).with_name("sign_out.js").read_text(encoding="utf-8")


def choose_page() -> RunPage | StorePage:
    is_service = visit.is_service()
    pages = all_pages(is_service)
    entries = [st.Page(_nothing, title=page.title, url_path=page.path) for page in pages]
    menu: dict[str, list[st.Page]] = {}
    for page, entry in zip(pages, entries, strict=True):
        menu.setdefault(section_of(page, is_service), []).append(entry)
    chosen = entries.index(st.navigation(menu, position="top", expanded=True))
    if not is_service:
        return pages[chosen]
    # On a phone, Streamlit folds the whole menu away.
    with st.container(horizontal=True, gap=None, key="alea-phone-menu"):
        for entry in menu[""]:
            st.page_link(entry)
    # `/?run=NAME` leads to the same page with and without the service.
    return all_pages()[0] if chosen == 0 and "run" in st.query_params else pages[chosen]


def _nothing() -> None:
    """Streamlit only routes. A widget drawn inside one of its pages would forget its value on the next."""


def show_viewer() -> None:
    if not needs_tokens(visit.settings()):
        return
    viewer = visit.viewer()
    with st.container(key="alea-viewer"):
        if viewer.role == "visitor":
            parts.caption(parts.Link("Sign in", links.SIGN_IN))
            return
        who = parts.escaped(f"{viewer.name}, organiser" if viewer.is_organiser else viewer.name)
        parts.html(
            f'<form class="alea-sign-out" method="post" action="{links.SIGN_IN}">'
            f'{who} · <button name="out" value="1">Sign out</button></form>'
        )
        parts.script("sign-out", _SIGN_OUT_JS)
