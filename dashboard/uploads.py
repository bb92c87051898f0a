"""The choice of an encoding that stands beside each upload of a roster or a deck."""

import re
from collections.abc import Callable, Iterable

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard import parts
from sim.for_pages.common import DELIMITERS, LANGUAGES, SheetError, described, how_names_read, text_of

_BETWEEN_CELLS = re.compile(f'[{DELIMITERS}"\r\n]')


def choose_encoding(key: str, on_change: Callable[[], None] | None = None) -> str | None:
    return st.selectbox(
        "Encoding",
        ["utf-8", *LANGUAGES],
        index=None,
        format_func=described,
        key=key,
        help="How a CSV file stores its letters. Choose one only if names look wrong.",
        on_change=on_change,
        placeholder="Automatic",
    )


def show_names(file_name: str, encoding: str, names: Iterable[str]) -> None:
    if read := how_names_read(encoding, names):
        parts.note(f"{file_name} {read}. If a name looks wrong, choose another encoding.")


def in_unicode(file: UploadedFile, encoding: str | None) -> bytes:
    """For a job, which then needs no encoding. The page stops at a file that cannot be read."""
    try:
        found = text_of(file.getvalue(), encoding)
    except SheetError as error:
        parts.warning(f"{file.name} cannot be read: {error}.")
        st.stop()
    if not found or not (encoding or found.encoding):
        return file.getvalue()
    show_names(file.name, found.encoding, _BETWEEN_CELLS.split(found.text))
    return found.text.encode("utf-8-sig")
