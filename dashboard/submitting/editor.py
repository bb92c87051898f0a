"""The editor. Following a link starts a new Streamlit session, so each author's edits are kept here."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import streamlit as st

from dashboard import parts, visit
from dashboard.submitting import drafts
from dashboard.submitting.drafts import BotDraft
from sim.for_pages.common import AleaError, Store
from sim.for_pages.results import suffix

_STYLE = Path(__file__).with_name("editor.css")
_SCRIPT = Path(__file__).with_name("editor.js").read_text(encoding="utf-8")
_START = "editor's start"


@dataclass
class _Edits:
    start: str = ""  # of the text that was edited last
    texts: dict[str, str] = field(default_factory=dict)  # by their start, if they differ from it


_edits: defaultdict[str, _Edits] = defaultdict(_Edits)  # by author


def has_edits() -> bool:
    return bool(_edits[visit.viewer().name].texts)


def show(store: Store) -> tuple[BotDraft, str] | None:
    """The chosen draft, and the key of its text in the session's state."""
    state, viewer = st.session_state, visit.viewer()
    starts, edits = drafts.starts(store, viewer), _edits[viewer.name]
    if _START not in state and edits.start in starts:
        state[_START] = edits.start
    start = st.selectbox("Start from", list(starts), key=_START, width=360, persist_state="session")
    try:
        draft = starts[start]()
    except AleaError as error:
        parts.warning(str(error))
        return None
    # Each start keeps its own edits. One without edits follows the bot's latest version.
    key, opened = f"text of {start}", f"opened text of {start}"
    if edits.texts.get(start) == draft.text:
        del edits.texts[start]
    if key not in state:
        state[key] = edits.texts.get(start, draft.text)
    elif state[key] == state.get(opened) != draft.text:
        state[key] = draft.text
    state[opened] = draft.text

    def keep() -> None:
        if len(state[key]) <= drafts.MOST_BYTES and visit.viewer() == viewer:  # they may have signed out
            edits.start, edits.texts[start] = start, state[key]

    def discard() -> None:
        state[key] = draft.text
        keep()

    st.html(_STYLE)
    parts.script("editor", _SCRIPT)
    with st.container(key="alea-editor"):
        text = st.text_area(
            "Source",
            key=key,
            height=460,
            label_visibility="collapsed",
            persist_state="session",
            on_change=keep,
        )
        if len(text) <= drafts.MOST_BYTES:  # tells editor.js what has arrived here
            parts.html(f'<span hidden data-kept="{quote(text, errors="replace")}"></span>')
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.caption(
            "The bot is named after its function. Tab indents; to leave by keyboard, press Escape first. "
            "When you click elsewhere, your edits are kept until the service restarts."
        )
        st.button("Discard my edits", type="tertiary", disabled=text == draft.text, on_click=discard)
    if draft.without_values().others:
        parts.caption(f"The bot's other files are submitted with {draft.entry}, unchanged.")
    return _with_chosen_values(draft), key


def _with_chosen_values(draft: BotDraft) -> BotDraft:
    if not (draft.bot and draft.bot.params):
        return draft
    values = suffix(draft.bot.params)
    with st.container():
        is_kept = st.checkbox("Keep its parameters' values", True, key=f"keeps values of {draft.bot.version}")
        if is_kept:
            parts.note(
                f"This version was submitted with {values}. These values override the defaults in the text, "
                "also those that you edit. To use the text's defaults, clear the box."
            )
        else:
            parts.note(f"The values {values} are dropped. The new version uses the defaults in the text.")
    return draft if is_kept else draft.without_values()
