"""A draft's downloads, and the command that tries it."""

import re
import shlex
from pathlib import Path

import streamlit as st

from dashboard import parts, visit
from dashboard.decks import editor
from dashboard.decks.draft import USUAL_DISPLAY, Draft
from sim.for_pages.common import Store
from sim.for_pages.dice216 import GAME, STAND_IN
from sim.for_pages.service import digest_of

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_LONGEST_STEM = 60
_SAVING_JS = Path(__file__).with_name("saving.js").read_text(encoding="utf-8")


def file_stem(draft: Draft) -> str:
    """Safe in a shell, on any file system, and in a list with commas."""
    stem = re.sub(r"[^\w-]+", "-", re.sub(r"\.\w{1,4}$", "", draft.name))[:_LONGEST_STEM].strip("-")
    return "my-deck" if stem in ("", STAND_IN) else stem


def _command(draft: Draft, store: Store, *start: str) -> str:
    words = ["alea", *start]
    if draft.display != USUAL_DISPLAY:
        words += ["--rule", f"display={draft.display}"]
    # Others run it on their own machines, and the server's folders are none of their business.
    if visit.viewer().is_organiser and store != Store.named():
        words += ["--results", str(store)]
    return shlex.join(words)


def show_downloads(draft: Draft) -> None:
    stem = file_stem(draft)
    for label, ending, content, kind in (
        ("CSV", "csv", draft.as_csv, "text/csv"),
        ("xlsx", "xlsx", draft.as_xlsx, _XLSX),
    ):
        key = f"alea-save-{ending}"
        st.download_button(f"Save as {label}", content, f"{stem}.{ending}", kind, key, on_click="ignore")


def show(draft: Draft, store: Store) -> None:
    stem = file_stem(draft)
    with st.container(horizontal=True):
        show_downloads(draft)
        editor.offer_to_undo()
        parts.html(f'<span data-deck="{digest_of(repr(draft.lines).encode())}"></span>')
    parts.script("saving", _SAVING_JS)
    if draft.checked.problems:
        parts.caption("The file also keeps the cards that have problems, so you can fix them later.")
        return
    if visit.is_service() and visit.viewer().is_organiser:
        return  # the page has buttons for this
    parts.caption("To try the deck, run this in the folder where you saved it. For xlsx, change the ending.")
    trial = _command(draft, store, "balance", "216", "--rule", f"deck={stem}.csv")
    st.code(trial, language=None, wrap_lines=True)
    parts.caption("To compare it with the stand-in deck, with the same luck for both:")
    sweep = _command(
        draft, store, "sweep", "216", "--vary", f"deck={STAND_IN},{stem}.csv", "--bots", GAME.coach
    )
    st.code(sweep, language=None, wrap_lines=True)
