"""The two ways to hand in a bot: as a file, and from the editor."""

from functools import partial

import streamlit as st

from dashboard import parts, visit
from dashboard.submitting import drafts
from dashboard.submitting.drafts import BotDraft
from sim.for_pages.common import AleaError, Store
from sim.for_pages.games import game_names, get_game
from sim.for_pages.service import receipts

LINKED = "submission"
_FILE, _REFUSAL, _SENT = "bot's file", "refusal of the upload", "submission sent"
_UPLOAD, _EDITOR = "upload", "editor"
_DETAILS = ("function", "game", "description", "author")
# The script runs again whenever what is above it changes, by when the author may be typing.
_SCROLL_ONCE = """<script>
if (window.aleaSubmission !== NUMBER) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
window.aleaSubmission = NUMBER;
</script>"""


def show(store: Store) -> None:
    upload, editor = st.tabs(["Upload a file", "Write it here"])
    with upload:
        _show_upload()
    with editor:
        _show_editor(store)
    show_refusal()


def show_refusal() -> None:
    if refusal := st.session_state.pop(_REFUSAL, None):
        parts.warning(f"Nothing was submitted. {refusal}")


def scroll_to_outcome(number: int) -> None:
    """After a click on Submit, which may lie far below it."""
    if st.session_state.get(_SENT) == number:
        with st.container(key="alea-script"):
            st.html(_SCROLL_ONCE.replace("NUMBER", str(number)), unsafe_allow_javascript=True)


def _file_key() -> str:
    """A new box after each submission: the old one would send its bytes again, not the edited file."""
    return f"{_FILE} after {st.session_state.get(_SENT)}"


def _show_upload() -> None:
    file = st.file_uploader("A .py file, or a .zip with a bot.py and what it needs", key=_file_key())
    _ask_details(_UPLOAD)
    st.button("Submit the file", type="primary", disabled=file is None, on_click=_send_file)


def _show_editor(store: Store) -> None:
    state, starts = st.session_state, drafts.starts(store, visit.viewer())
    start = st.selectbox("Start from", list(starts), key="editor's start", width=360, persist_state="session")
    try:
        draft = starts[start]()
    except AleaError as error:
        parts.warning(str(error))
        return
    # Each start keeps its own edits. One without edits follows the bot's latest version.
    key, opened = f"text of {start}", f"opened text of {start}"
    if key not in state or state[key] == state.get(opened) != draft.text:
        state[key] = draft.text
    state[opened] = draft.text
    with st.container(key="alea-editor"):
        text = st.text_area(
            "Source", key=key, height=460, label_visibility="collapsed", persist_state="session"
        )
    parts.caption("The bot is named after its function. Edits are lost when you reload or close the page.")
    if draft.others:
        parts.caption(f"The bot's other files are submitted with {draft.entry}, unchanged.")
    _ask_details(_EDITOR)
    with st.container(horizontal=True):
        st.button("Submit this text", type="primary", on_click=_send_text, args=(draft, key))
        discard = partial(state.update, {key: draft.text})
        st.button("Discard my edits", type="tertiary", disabled=text == draft.text, on_click=discard)


def _ask_details(way: str) -> None:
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
            st.text_input("Author", key=f"{way}'s author", placeholder="To submit for someone else")


def _send_file() -> None:
    if file := st.session_state.get(_file_key()):
        _send(_UPLOAD, file.name, file.getvalue())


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
