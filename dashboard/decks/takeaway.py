"""A draft's downloads, and the command that tries it."""

import re
import shlex

import streamlit as st

from dashboard import parts, visit
from dashboard.decks.draft import USUAL_DISPLAY, Draft
from sim.for_pages.common import Store
from sim.for_pages.dice216 import STAND_IN

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_LONGEST_STEM = 60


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
    st.download_button("Save as CSV", draft.as_csv, f"{stem}.csv", "text/csv", on_click="ignore")
    st.download_button("Save as xlsx", draft.as_xlsx, f"{stem}.xlsx", _XLSX, on_click="ignore")


def show(draft: Draft, store: Store) -> None:
    stem = file_stem(draft)
    with st.container(horizontal=True):
        show_downloads(draft)
    if draft.checked.problems:
        parts.caption("The file also keeps the cards that have problems, so you can fix them later.")
        return
    parts.caption("To try the deck, run this in the folder where you saved it. For xlsx, change the ending.")
    trial = _command(draft, store, "run", "216", "--rule", f"deck={stem}.csv")
    st.code(trial, language=None, wrap_lines=True)
    parts.caption("To compare it with the stand-in deck, with the same luck for both:")
    sweep = _command(draft, store, "sweep", "216", "--vary", f"deck={STAND_IN},{stem}.csv")
    st.code(sweep, language=None, wrap_lines=True)
