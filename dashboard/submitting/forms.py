"""The two ways to hand in a bot: as a file, and from the editor."""

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard import parts, visit
from dashboard.submitting import editor
from dashboard.submitting.drafts import BotDraft
from sim.for_pages.common import AleaError, Store
from sim.for_pages.games import game_names, get_game
from sim.for_pages.service import invited, receipts

LINKED = "submission"
_FILE, _REFUSAL, _SENT = "bot's file", "refusal of the upload", "submission sent"
_UPLOAD, _EDITOR = "upload", "editor"
_DETAILS = ("function", "game", "description", "author")
# The script runs again whenever what is above it changes, by when the author may be typing.
_SCROLL_ONCE = """
if (window.aleaSubmission !== NUMBER) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
window.aleaSubmission = NUMBER;
"""


def show(store: Store) -> None:
    ways = ["Upload a file", "Write it here"]
    # Asked once, since another default would switch tabs under the author's hands.
    first = st.session_state.setdefault("first way to submit", ways[1] if editor.has_edits() else ways[0])
    upload, written = st.tabs(ways, default=first)
    with upload:
        _show_upload(store)
    with written:
        _show_editor(store)
    show_refusal()


def show_refusal() -> None:
    if refusal := st.session_state.pop(_REFUSAL, None):
        parts.warning(f"Nothing was submitted. {refusal}")


def scroll_to_outcome(number: int) -> None:
    """After a click on Submit, which may lie far below it."""
    if st.session_state.get(_SENT) == number:
        parts.script("scroll", _SCROLL_ONCE.replace("NUMBER", str(number)))


def _file_key() -> str:
    """A new box after each submission: the old one would send its bytes again, not the edited file."""
    return f"{_FILE} after {st.session_state.get(_SENT)}"


def _show_upload(store: Store) -> None:
    file = st.file_uploader("A .py file, or a .zip with a bot.py and what it needs", key=_file_key())
    _ask_details(store, _UPLOAD)
    st.button("Submit the file", type="primary", disabled=file is None, on_click=_send_file)


def _show_editor(store: Store) -> None:
    if opened := editor.show(store):
        _ask_details(store, _EDITOR)
        st.button("Submit this text", type="primary", on_click=_send_text, args=opened)


def _ask_details(store: Store, way: str) -> None:
    with parts.folded("Optional: add a description, or choose one of several bots"):
        st.text_input("Description", key=f"{way}'s description", placeholder="From the docstring")
        function, game = st.columns(2)
        function.text_input("Function", key=f"{way}'s function", placeholder="If the file holds several bots")
        game.selectbox(
            "Game",
            game_names(),
            index=None,
            format_func=lambda name: get_game(name).title,
            key=f"{way}'s game",
            placeholder="From its @bot line",
        )
    if visit.viewer().is_organiser:
        names = [each.name for each in invited(store)]
        st.selectbox(
            "Author",
            names,
            index=None,
            key=f"{way}'s author",
            placeholder="Yourself, or choose someone else" if names else "Yourself, or type another name",
            accept_new_options=not names,
            width=360,
        )


def _send_file() -> None:
    if isinstance(file := st.session_state.get(_file_key()), UploadedFile):
        _send(_UPLOAD, file.name, file.getvalue())
    elif file:
        st.session_state[_REFUSAL] = "You have uploaded other files since this one. Choose it again."


def _send_text(draft: BotDraft, key: str) -> None:
    _send(_EDITOR, *draft.upload(st.session_state[key]))


def _send(way: str, file_name: str, content: bytes) -> None:
    state = st.session_state
    details = {name: (state.get(f"{way}'s {name}") or "").strip() or None for name in _DETAILS}
    try:
        receipt = receipts.receive(visit.settings(), visit.viewer(), file_name, content, **details)
    except AleaError as error:
        state[_REFUSAL] = str(error)
    else:
        state[_SENT], st.query_params[LINKED] = receipt.id, str(receipt.id)
