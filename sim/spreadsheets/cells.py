"""A cell's text, however it was typed."""

import re
import unicodedata
from typing import Any

_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
_INVISIBLE = dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])
_NOTHING = {"", "-", "--", "n/a", "na", "nan", "none", "null"}


def quoted(cell: Any) -> str:
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def tidy(cell: Any) -> str:
    """In ordinary digits, dashes and spaces, with each accent on its letter."""
    text = unicodedata.normalize("NFKC", "" if cell is None else str(cell))
    text = text.translate(_DASHES | _INVISIBLE).strip()
    # Both forms tell a spreadsheet to keep a cell as text.
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


def plain(cell: Any) -> str:
    """Tidy and in lower case; empty for a cell that says nothing."""
    text = tidy(cell).lower().replace("\u30fc", "-")  # what a Japanese keyboard makes of the dash key
    return "" if text in _NOTHING else text


def word(cell: Any) -> str:
    """`Sum Is`, `sum-is` and `SumIs` are one word."""
    return re.sub(r"[\W_]+", "", plain(cell).replace("&", "and"))
