"""Reads one cell as a designer types it. Each reader raises `ValueError` with the cause and the fix."""

import datetime
import difflib
import re
from collections.abc import Collection, Sequence
from typing import Any

from sim.spreadsheets.cells import plain, quoted, word

_WHOLE = re.compile(r"([+-]?[0-9]{1,18})(?:[.,]0{1,2}|\.0{4,})?")  # 1.000 could be a thousand
_GROUPED = re.compile("[0-9]{1,3}([ '\u2019][0-9]{3})+")
_SCIENTIFIC = re.compile(r"[+-]?[0-9](\.[0-9]{1,18})?e\+?0*[0-9]")
_DATE = re.compile(
    r"\b(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])|[月年]"
    r"|[0-9][-/.](0[0-9]|(19|20)[0-9]{2})|\b0[0-9][-/.][0-9]|^[34][0-9]{4}$"
)
_FORMULA = "is a formula without a result; open the file in a spreadsheet and save it"


def kind(cell: Any, kinds: Collection[str]) -> str:
    by_word, typed = {known.replace("_", ""): known for known in kinds}, word(cell)
    if typed in by_word:
        return by_word[typed]
    cause = f"unknown kind {quoted(cell)}" if plain(cell) else "it is empty"
    if near := difflib.get_close_matches(typed[:40], by_word, n=1, cutoff=0.75):
        raise ValueError(f"{cause}; the nearest is {by_word[near[0]]}")
    raise ValueError(f"{cause}; choose from {', '.join(by_word.values())}")


def whole_number(cell: Any, empty: int | None = None) -> int:
    text = plain(cell)
    text = re.sub("[ '\u2019]", "", text) if _GROUPED.fullmatch(text) else text
    if match := _WHOLE.fullmatch(text):
        return int(match[1])
    if _SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    if not text and empty is not None:
        return empty
    if not name(cell):
        raise ValueError("it is empty; type a whole number")
    cause = _FORMULA if text.startswith("=") else "is not a whole number; type one, such as 8"
    raise ValueError(f"{quoted(cell)} {cause}")


def faces(cell: Any, in_rolls: bool) -> tuple[int, ...]:
    if isinstance(cell, Sequence) and not isinstance(cell, str):
        return tuple(map(whole_number, cell))
    text = plain(cell)
    text = match[1] if (match := re.fullmatch(r"([0-9]+)[.,]0+", text)) else text
    if isinstance(cell, datetime.date | datetime.time) or _DATE.search(text):
        raise ValueError(
            f"{quoted(cell)} looks like a date, which a spreadsheet may have made of the faces; "
            "type them again with spaces, such as 1 2"
        )
    if not re.fullmatch(r"[0-9\s,;./|&+\-()\[\]\u3001\u30fb]*", text):
        cause = _FORMULA if text.startswith("=") else "is not a list of faces; type them like 1 2"
        raise ValueError(f"{quoted(cell)} {cause}")
    rolls = [re.findall("[0-9]", roll) for roll in re.split(r"[/;|\n]", text)]
    if in_rolls and len(rolls) > 1 and any(len(roll) not in (0, 3) for roll in rolls):
        raise ValueError(f"each roll in {quoted(cell)} needs three faces, such as 1 1 2 / 3 3 6")
    return tuple(int(face) for roll in rolls for face in roll)


def name(cell: Any) -> str:
    return "" if cell is None or cell != cell else " ".join(str(cell).split())  # an editor's blank is NaN


def as_text(text: str) -> str:
    """After an apostrophe, a spreadsheet sees no formula, number or date."""
    return f"'{text}" if text and not text[0].isalpha() else text


def from_text(text: str) -> str:
    """Undoes `as_text`."""
    return text[1:] if text.startswith("'") and text[1:] and not text[1].isalpha() else text
